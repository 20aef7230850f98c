"""Marking a platform's download on this machine, with the marks that a hall would give."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._remote.marked_games import MarkedGame
from parlour._text import printable
from parlour.messages.accounts import Student
from parlour.messages.marks import Mark
from parlour_arena.file.toml_file import fault
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.marking.examiner import Examiner
from parlour_arena.marking.local import LocalMarkings
from parlour_arena.marking.one_bot import require_measured
from parlour_arena.schedule.terms import prefix_errors
from parlour_course.class_lists.enrolment import Students
from parlour_course.hand_ins.attempts import NOT_FOUND, Attempt, counted_attempt, why_mark_waits
from parlour_course.hand_ins.counting import Deadline
from parlour_course.marks.counted import counted_mark, pending_mark
from parlour_course.platforms.downloads import Download


class ClassRoll(NamedTuple):
    """Whom the file can name. Each student has the login that a hall would make for them."""

    students: Mapping[str, Student]
    teams: Mapping[str, str]
    """The name of each student's team."""

    @property
    def accounts(self) -> list[str]:
        return list(self.students)

    def entrant_of(self, account: str) -> str:
        return self.teams.get(account, account)

    def find_entrant(self, typed: str) -> str:
        """Return the student or the team that staff mean by a name, an id or an address."""
        teams = {team for team in self.teams.values() if team.casefold() == typed.casefold()}
        found = sorted(teams or {*map(self.entrant_of, Students(self.students).find(typed))})
        if len(found) != 1:
            why = f"may be {' or '.join(found[:5])}" if found else "is no student and no team"
            raise ParlourError(ErrorCode.UNKNOWN_ACCOUNT, f"'{printable(typed, 70)}' {why}")
        return found[0]


def read_for_class(path: Path, roll: ClassRoll) -> TournamentFile:
    bare = TournamentFile.read(path, with_entrants=False)
    with prefix_errors(str(path)):
        require_measured(bare)
        if not bare.plays_hand_ins:
            raise fault('write submissions = true, and "*" among the entrants for every student')
    file = TournamentFile.read(path, roll)
    if file.terms.method != "alone":
        raise fault(f"{path}: entrants: only students and house bots can be entered here")
    return file


class ClassMarking:
    """Take the hand-ins in with `take`, and then call `marks`."""

    def __init__(self, file: TournamentFile, roll: ClassRoll, examiner: Examiner) -> None:
        self.problems: list[str] = []
        """What could not be taken in or tried, and why."""
        self.digests: dict[str, str] = {}
        """The bot that counts for each student or team."""
        self._file, self._roll, self._examiner = file, roll, examiner
        self._markings = LocalMarkings(examiner.folder, examiner.workers)
        self._attempts: defaultdict[str, list[Attempt]] = defaultdict(list)
        self._failed_trials: defaultdict[str, list[MarkedGame]] = defaultdict(list)
        self._came: dict[tuple[str, str], datetime | None] = {}
        """When the platform first had each bot of each entrant, whatever time staff give it."""
        self._has_all = True
        self._id = ""

    def take(self, download: Download, times: Mapping[str, datetime | None]) -> None:
        """Try each attempt. `times` corrects an entrant's last one, where None means on time."""
        entered = set(self._file.submitted)
        self.problems += download.problems
        for each in download.hand_ins:
            if (name := self._roll.entrant_of(each.owner)) in entered:
                try:
                    digest = self._examiner.add(each.files)
                except ParlourError as error:
                    self.problems.append(f"{name}: {error.message}")
                else:
                    self._attempts[name].append(Attempt(digest, "waiting", each.time, each.is_late))
        self._has_all = not self.problems
        self._came = {
            (name, each.digest): each.time
            for name, attempts in self._attempts.items()
            for each in reversed(attempts)
        }
        for name, time in times.items():
            if not (attempts := self._attempts[name]):
                message = f"{name} has no hand-in in the download, so it can have no time"
                raise ParlourError(ErrorCode.UNKNOWN_SUBMISSION, message)
            # A time keeps the attempts in their order, which "on time" alone would not.
            on_time = attempts[-1].time and self._examiner.terms.deadline
            attempts[-1] = attempts[-1]._replace(time=time or on_time, is_late=False)
        self._try_attempts()
        self._note_unpunished()

    def marks(self) -> list[Mark]:
        """Measure the versions that count, and return a mark for each student."""
        file, examiner, now = self._file, self._examiner, datetime.now(UTC)
        deadline, scheme = Deadline(examiner.terms), file.scheme
        assert scheme is not None
        counted = {
            name: counted_attempt(deadline, self._attempts[name], now) for name in file.submitted
        }
        self.digests = {
            name: self._attempts[name][each.version - 1].digest
            for name, each in counted.items()
            if each.version
        }
        bots = [
            examiner.bot(self.digests[entrant.name]) if entrant.name in self.digests else bot
            for entrant, bot in zip(file.terms.entrants, file.bots, strict=True)
        ]
        times = {name: self._came[name, digest] for name, digest in self.digests.items()}
        self._id = self._markings.measure(
            dataclasses.replace(file, bots=bots),
            examiner.sandbox,
            examiner.pool,
            examiner.progress,
            times,
        ).id
        members, marks = defaultdict(list), []
        for account in self._roll.students:
            members[self._roll.entrant_of(account)].append(account)
        for earned in self._markings.marks(self._id, None).marks:
            own = counted[earned.name]
            if why := why_mark_waits(deadline, own):
                mark = pending_mark(earned, why)
            elif not (self._has_all or self._attempts[earned.name]):
                mark = pending_mark(earned, NOT_FOUND)
            else:
                mark = counted_mark(earned, own, examiner.terms, scheme)
            if own.lacks_time:
                self.problems.append(f"{mark.name} is flagged late; --handed-in gives the time")
            for account in members[mark.name]:
                marks.append(replace(mark, player=account, is_teams=account in self._roll.teams))
        return marks

    def note_shown(self) -> None:
        self._markings.note_shown(self._id)

    def games_of(self, marks: Sequence[Mark]) -> Iterator[list[MarkedGame]]:
        """The failed trials come first, since no hall has told the student of them."""
        for mark, games in zip(marks, self._markings.games_of(self._id, marks), strict=True):
            yield [*self._failed_trials[mark.name], *games]

    def _note_unpunished(self) -> None:
        terms, note = self._examiner.terms, self._examiner.progress.note
        if terms.late and not terms.deadline:
            note("The file has [late] and no deadline, so no hand-in is late.")
        elif not terms.late:
            for name, attempts in self._attempts.items():
                if attempts[-1].is_late:
                    note(f"{name} is flagged late, which costs nothing: the file has no [late].")

    def _try_attempts(self) -> None:
        examiner = self._examiner
        verdicts = examiner.verdicts(digest for _, digest in self._came)
        for name, attempts in self._attempts.items():
            for at, attempt in enumerate(attempts):
                if (verdict := verdicts.get(attempt.digest)) is None:
                    self.problems.append(f"{name}: {examiner.problems[attempt.digest]}")
                    continue
                attempts[at] = attempt._replace(state="failed" if verdict.fault else "accepted")
                if verdict.fault:
                    title, log = f"The trial of version {at + 1}", verdict.log or verdict.fault
                    self._failed_trials[name].append(MarkedGame(title, 0, "failed", log))
                    examiner.progress.note(f"{name}: version {at + 1} failed: {verdict.fault}")
