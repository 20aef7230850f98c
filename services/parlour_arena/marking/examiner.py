"""Trying hand-ins on this machine, and asking them about the fixed positions."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, Literal, Self

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game
from parlour._bots.files import digest, read_zip, write_zip
from parlour._bots.sandbox.cores import own_core
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.positions import Position, ask_positions, fixed_positions, plain_answers
from parlour._embedded.trial import Verdict, try_hand_in
from parlour._embedded.worker_process import Parent
from parlour._embedded.workers import Workers
from parlour._house.bots import house_bots
from parlour._house.version import HOUSE_VERSION
from parlour._system.atomic_file import atomic_file
from parlour.messages.submissions import MAX_ZIP_BYTES, Assignment
from parlour_arena.arena import Progress
from parlour_arena.file.tournament_file import TournamentFile
from parlour_course.alike import Answers, Likeness, find_alike

MAX_LOG: Final = 16 << 10

_Question = Literal["trial", "positions", "plain moves"]


def assignment_of(file: TournamentFile) -> Assignment:
    """Return the terms that the file would give an assignment on a hall."""
    terms = file.terms
    return replace(
        file.assignment.applied_to(Assignment(game=terms.game)),
        name=file.assignment.name or terms.name,
        players=terms.players,
        options=terms.options,
        time=terms.time,
        limits=msgspec.to_builtins(file.limits),
    )


class Examiner:
    """Use it in a `with` block. It knows each bot by the hash of its files, which `add` returns.

    What a bot does is kept in `folder`, under all that it depends on, so none is asked twice.
    """

    def __init__(
        self,
        terms: Assignment,
        sandbox: Sandbox | None,
        folder: Path,
        workers: int,
        progress: Progress,
    ) -> None:
        self.terms, self.sandbox, self.folder = terms, sandbox, folder
        self.workers, self.progress = workers, progress
        self.problems: dict[str, str] = {}
        """Why this machine could not run a bot, as when it has no compiler for its language."""
        self._held = ExitStack()
        self._zips = self._held.enter_context(TemporaryDirectory())
        self.pool = self._held.enter_context(Workers())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def add(self, files: Mapping[str, bytes]) -> str:
        """Take a hand-in in the form, and within the limit, in which a hall stores it."""
        data, name = write_zip(files), digest(files.items())
        if len(data) > MAX_ZIP_BYTES:
            message = f"a hand-in is at most {MAX_ZIP_BYTES >> 20} MiB as a zip"
            raise ParlourError(ErrorCode.TOO_LARGE, message)
        Path(self._zips, f"{name}.zip").write_bytes(data)
        return name

    def bot(self, name: str) -> BotSpec:
        """`name` is a hash of files, or a house bot's name."""
        path = Path(self._zips, f"{name}.zip")
        if path.exists():
            return BotSpec(str(path), "bot", path, is_stored=True)
        return BotSpec(name, name)

    def verdicts(self, digests: Iterable[str]) -> dict[str, Verdict]:
        """A bot that is among the `problems` has no verdict."""
        return msgspec.convert(self._ask("trial", digests), dict[str, Verdict])

    def verdict(self, digest: str) -> Verdict:
        if (verdict := self.verdicts([digest]).get(digest)) is None:
            raise ParlourError(ErrorCode.MISSING_PROGRAM, self.problems[digest])
        return verdict

    def alike(self, digests: Mapping[str, str], starters: Iterable[str]) -> list[Likeness]:
        """`digests` has each student's or team's bot. Leave out what plays like the `starters`."""
        house = [name for name in house_bots(find_game(self.terms.game)) if name != "random"]
        starters = ["random", *starters]
        answers: dict[str, Answers] = self._ask("positions", [*house, *starters, *digests.values()])
        plain: list[Answers] = self._ask("plain moves", ["random"])["random"]
        return find_alike(
            {
                name: answers[each]
                for name, each in digests.items()
                if each in answers and each not in starters
            },
            {name: self._digest_without_names(each) for name, each in digests.items()},
            {name: answers[name] for name in house},
            [*plain, *(answers[each] for each in starters if each in answers)],
        )

    def _digest_without_names(self, name: str) -> str:
        files = read_zip(Path(self._zips, f"{name}.zip").read_bytes())
        return digest(("", data) for data in files.values())

    def _ask(self, question: _Question, names: Iterable[str]) -> dict[str, Any]:
        terms, limits = self.terms, self.sandbox and self.sandbox.limits
        basis = version("parlour"), HOUSE_VERSION, question, _table(terms), terms.time, limits
        conditions = blake2b(msgspec.json.encode(basis, order="sorted"), digest_size=12)
        folder = self.folder / "answers" / conditions.hexdigest()
        folder.mkdir(parents=True, exist_ok=True)
        paths = {name: folder / name for name in names}
        tasks = [
            _Task(question, name, self.bot(name), terms, self.sandbox)
            for name, path in paths.items()
            if not path.exists()
        ]
        done = 0
        for report in self.pool.results(tasks, self.workers):
            if report:
                (name, answer), done = report, done + 1
                if isinstance(answer, ParlourError):
                    self.problems[name] = answer.message
                else:
                    with atomic_file(paths[name]) as file:
                        file.write(answer)
            self.progress.show(f"{terms.title}: {question}", done, len(tasks))
        return {
            name: msgspec.json.decode(path.read_bytes())
            for name, path in paths.items()
            if path.exists()
        }


@dataclass(frozen=True)
class _Task:
    """The task of putting one question to one bot, in a worker."""

    question: _Question
    name: str
    bot: BotSpec
    terms: Assignment
    sandbox: Sandbox | None

    def __call__(self, _: Parent) -> tuple[str, bytes | ParlourError]:
        try:
            with own_core() if self.sandbox else nullcontext():
                return self.name, msgspec.json.encode(self._answer())
        except ParlourError as error:
            if error.code != ErrorCode.MISSING_PROGRAM:
                raise
            return self.name, error

    def _answer(self) -> object:
        if self.question == "trial":
            fault, log = try_hand_in(self.bot, self.terms, self.sandbox)
            return Verdict(fault, log[-MAX_LOG:])
        positions = _positions(*_table(self.terms))
        if self.question == "plain moves":
            return plain_answers(positions)
        return ask_positions(self.bot, positions, self.sandbox, self.terms.time)


def _table(terms: Assignment) -> tuple[str, int | None, bytes]:
    return terms.game, terms.players, msgspec.json.encode(terms.options, order="sorted")


@cache
def _positions(name: str, players: int | None, options: bytes) -> list[Position]:
    game = find_game(name)
    settings = game.read_options(msgspec.json.decode(options))
    return fixed_positions(game, game.read_players(players), settings)
