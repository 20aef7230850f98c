"""An embedded tournament on disk, from which it resumes.

plan.json        what was settled at the start, and whether it has ended
outcomes.jsonl   a line for each game, added as it ends
lock             held by the process that is playing it
amendments.json  the games that are void and the entrants who played again, once there are any
ID.jsonl         the outcomes of each such rerun
cancelled        an empty file, which exists if the tournament was cancelled
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import Final, Self, TypeVar

import msgspec
from filelock import FileLock, Timeout

from parlour import ErrorCode, ParlourError
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._protocol.names import house_bot_of
from parlour._system.atomic_file import atomic_file
from parlour.messages.arena import Amendment, Tournament
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.local.playing import Ended, play_games
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.schedule.scheduler import Scheduler

FORMAT: Final = 1
MAX_LOG: Final = 10 << 20

T = TypeVar("T")


class Plan(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    scheduler: Scheduler
    """The scheduler as it was before the first game."""
    opened: datetime
    fingerprint: str
    """A hash of the seed and the bots, which must be the same when it resumes."""
    ended_after: int | None = None
    """The number of games that it had when it ended."""
    limits: Limits | msgspec.UnsetType | None = msgspec.UNSET
    """The sandbox's limits, or None if it is played with no sandbox. Older plans do not say."""


def require_sandbox_known(plan: Plan, file: TournamentFile) -> None:
    """Refuse to move bots into the sandbox half-way, where some would forfeit."""
    if plan.limits is msgspec.UNSET and file.is_sandboxed and file.sandbox is None:
        raise ParlourError(
            ErrorCode.CHANGED,
            f"{file.terms.name} began without the sandbox, which is now the default; write "
            "sandbox = false in its file to go on as before, or sandbox = true",
        )


class Amendments(msgspec.Struct):
    amendments: list[Amendment]
    format: int = FORMAT


class LocalTournament:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.log = path / "bots.log"
        self._outcomes = path / "outcomes.jsonl"
        self._cancelled = path / "cancelled"

    @classmethod
    def create(cls, parent: Path, file: TournamentFile) -> Self:
        scheduler = Scheduler.create(token_hex(4), file.terms, file.seed, file.hashes)
        plan = Plan(
            scheduler=scheduler,
            opened=datetime.now(UTC),
            fingerprint=file.fingerprint(file.terms),
            limits=file.limits if file.is_sandboxed else None,
        )
        folder = cls(parent / scheduler.id)
        folder.path.mkdir()
        folder._outcomes.touch()
        folder._save(plan)
        return folder

    @classmethod
    def all_in(cls, parent: Path) -> list[Self]:
        return [cls(path.parent) for path in parent.glob("*/plan.json")]

    def plan(self) -> Plan:
        plan = self._read(self.path / "plan.json", msgspec.json.Decoder(Plan).decode)
        if plan.format != FORMAT:
            raise ParlourError(
                ErrorCode.BAD_STORE, f"{self.path} is in format {plan.format}, not {FORMAT}"
            )
        return plan

    def amendments(self) -> list[Amendment]:
        path, decoder = self.path / "amendments.json", msgspec.json.Decoder(Amendments)
        return self._read(path, decoder.decode).amendments if path.exists() else []

    def amend(self, amendment: Amendment, outcomes: Sequence[Outcome] = ()) -> None:
        with self._held():
            if amendment.rerun:
                lines = msgspec.json.Encoder().encode_lines(outcomes)
                (self.path / f"{amendment.rerun}.jsonl").write_bytes(lines)
            self._save(Amendments([*self.amendments(), amendment]), "amendments")

    def outcomes(self, rerun: str | None = None) -> list[Outcome]:
        decoder = msgspec.json.Decoder(Outcome)
        path = self.path / f"{rerun}.jsonl" if rerun else self._outcomes
        return self._read(path, lambda data: decoder.decode_lines(_whole_lines(data)))

    def tournament(self) -> Tournament:
        plan = self.plan()
        scheduler, ended = plan.scheduler, plan.ended_after
        tournament = Tournament(
            id=scheduler.id,
            terms=scheduler.terms,
            opened=plan.opened,
            state="done",
            games=ended or scheduler.games,
            played=ended or self._outcomes.read_bytes().count(b"\n"),
        )
        if ended is None and self._cancelled.exists():
            tournament.state = "cancelled"
        elif ended is None:
            try:
                with FileLock(self.path / "lock", timeout=0):
                    tournament.state = "paused"
            except Timeout:
                tournament.state = "playing"
        return tournament

    def cancel(self) -> None:
        self._cancelled.touch()

    def play(
        self, bots: Sequence[BotSpec], workers: int, sandbox: Sandbox | None
    ) -> Iterator[Ended]:
        """Play the games that have no outcome yet."""
        with self._held(), self._outcomes.open("ab", 0) as journal, self.log.open("ab", 0) as log:
            journal.truncate(len(_whole_lines(self._outcomes.read_bytes())))
            scheduler, started = self.plan().scheduler, time.monotonic()
            scheduler.resume(self.outcomes())
            field = BotSpec.parse(house_bot_of(scheduler.terms.field) or "")
            for game in play_games(scheduler, bots, field, workers, sandbox):
                if self._cancelled.exists():
                    return
                if game is not None:
                    journal.write(msgspec.json.encode(game.outcome) + b"\n")
                    if log.tell() < MAX_LOG:
                        text = "".join(f"{line}\n" for line in game.log)
                        log.write(text.encode(errors="replace"))
                    yield game
                scheduler.stop_if_due(time.monotonic() - started)
            self._save(msgspec.structs.replace(self.plan(), ended_after=scheduler.played))

    @contextmanager
    def _held(self) -> Iterator[None]:
        try:
            with FileLock(self.path / "lock", timeout=1):
                yield
        except Timeout:
            raise ParlourError(
                ErrorCode.BUSY, "another process is playing this tournament"
            ) from None

    def _save(self, value: Plan | Amendments, stem: str = "plan") -> None:
        with atomic_file(self.path / f"{stem}.json") as file:
            file.write(msgspec.json.encode(value))

    @staticmethod
    def _read(path: Path, decode: Callable[[bytes], T]) -> T:
        try:
            return decode(path.read_bytes())
        except ValueError as error:
            raise ParlourError(ErrorCode.BAD_STORE, f"{path} is damaged: {error}") from None


def _whole_lines(data: bytes) -> bytes:
    """Drop a last line that a crash cut short. Its game is played again."""
    return data[: data.rfind(b"\n") + 1]
