"""What an autograder does with one submission, inside Gradescope's container.

Everybody is marked on the same secret deals. A student may submit many times, so the mark is hidden
until it is published, which leaves no luck to fish for. The feedback and the leaderboard come from
practice deals. Those are played first, so that nothing a bot prints there can tell of the others.
"""

import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour._bots.reading import read_bot_files
from parlour._bots.sandbox.other_user import OtherUser
from parlour._embedded.trial import Verdict
from parlour.messages.marks import Mark
from parlour.messages.submissions import MAX_FILES, MAX_UNPACKED_BYTES, Assignment
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.marking.examiner import Examiner
from parlour_arena.marking.one_bot import expectation_text, measure_one, practise, read_for_one
from parlour_course.hand_ins.attempts import Attempt, counted_attempt
from parlour_course.hand_ins.counting import Deadline
from parlour_course.marks.counted import counted_mark
from parlour_course.marks.scheme import greatest_mark

ASSIGNMENT_FILE: Final = "assignment.toml"
SETTINGS_FILE: Final = "settings.json"


class Settings(msgspec.Struct, frozen=True):
    secret: str
    terms: Assignment
    """Its times were read on the teacher's machine, whose time zone is not the container's."""


class _Dates(msgspec.Struct):
    due_date: datetime | None = None


class _User(msgspec.Struct):
    assignment: _Dates | None = None


class _Metadata(msgspec.Struct):
    created_at: datetime
    assignment: _Dates | None = None
    users: list[_User] = []

    @property
    def due_date(self) -> datetime | None:
        dates = filter(None, (self.assignment, *(user.assignment for user in self.users)))
        return max(filter(None, (each.due_date for each in dates)), default=None)


class _Staff:
    """Gradescope shows what is printed to the staff alone."""

    def show(self, title: str, done: int, total: int) -> None:
        """Nobody watches an autograder's progress."""

    def note(self, text: str) -> None:
        print(text)


def grade(root: Path) -> None:
    """Write results.json. A fault of the machine's writes none, so that no mark is guessed."""
    source, results = root / "source", root / "results"
    settings = msgspec.json.decode((source / SETTINGS_FILE).read_bytes(), type=Settings)
    metadata = msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=_Metadata)
    file = read_for_one(source / ASSIGNMENT_FILE)
    results.mkdir(exist_ok=True)
    sandbox = OtherUser.require(file.limits, (source, source / SETTINGS_FILE, results))
    with (
        TemporaryDirectory(dir=root) as folder,
        Examiner(settings.terms, sandbox, Path(folder), 1, _Staff()) as examiner,
    ):
        report = _report(root / "submission", file, examiner, settings.secret, metadata)
    (results / "results.json").write_bytes(msgspec.json.encode(report))


def _report(
    submission: Path, file: TournamentFile, examiner: Examiner, secret: str, metadata: _Metadata
) -> dict[str, Any]:
    assert file.scheme is not None
    try:
        digest = examiner.add(read_bot_files(submission, MAX_UNPACKED_BYTES, MAX_FILES).files)
    except ParlourError as error:
        digest, verdict = "", Verdict(error.message, "")
    else:
        verdict = examiner.verdict(digest)
    attempt = Attempt(digest, "failed" if verdict.fault else "accepted", metadata.created_at)
    deadline = _deadline(examiner.terms, metadata.due_date)
    counted = counted_attempt(deadline, [attempt], datetime.max.replace(tzinfo=UTC))
    said = f"It failed: {verdict.fault}" if verdict.fault else "It kept every contract."
    tests = [_test("Trial", f"{said}\n{verdict.log}", has_passed=not verdict.fault)]
    earned = Mark(name="", player="", mark=None, participation="pending", reason="")
    leaderboard = []
    if not deadline.takes(metadata.created_at):
        tests.append(_test("Deadline", "It came too late to count.", has_passed=False))
    if counted.version:
        practice = practise(file, examiner, digest, f"{secret}/practice")
        expected = counted_mark(practice.mark, counted, examiner.terms, file.scheme)
        text = f"{expectation_text(expected)}\n{practice.first_fault}"
        tests.append(_test("Practice, on other deals", text, has_passed=not practice.first_fault))
        order = "asc" if practice.lowest_wins else "desc"
        leaderboard = [{"name": "Mean result", "value": round(practice.mean, 3), "order": order}]
        earned = measure_one(file, examiner, digest, secret).mark
    mark = counted_mark(earned, counted, examiner.terms, file.scheme)
    if mark.mark is None:
        raise ParlourError(ErrorCode.BAD_TOURNAMENT, f"there is no mark: {mark.reason}")
    marked = {"name": "Mark", "score": mark.mark, "max_score": greatest_mark(file.scheme)}
    marked |= {"output": f"Why: {mark.reason}.", "visibility": "after_published"}
    return {
        "score": mark.mark,
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "test_output_format": "text",
        "tests": [*tests, marked],
        "leaderboard": leaderboard,
    }


def _deadline(terms: Assignment, due: datetime | None) -> Deadline:
    """Gradescope's due date extends the file's deadline, or is the one that `[late]` lacks."""
    if terms.late and not terms.deadline:
        terms = msgspec.structs.replace(terms, deadline=due)
    return Deadline(terms, due)


def _test(name: str, output: str, *, has_passed: bool) -> dict[str, Any]:
    return {"name": name, "status": "passed" if has_passed else "failed", "output": output.strip()}


if __name__ == "__main__":
    try:
        grade(Path(sys.argv[1]))
    except ParlourError as error:
        sys.exit(f"parlour: {error.message}")
