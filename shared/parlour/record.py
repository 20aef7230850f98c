"""A finished game as one line of JSON."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple, Self

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError, bad_record
from parlour.events import Moved
from parlour.game import Score
from parlour.registry import find_game
from parlour.results import Cause, GameResult, rank_seats

FORMAT: Final = 1
MAX_RECORD_BYTES: Final = 32 << 20
MISSED_TURNS: Final = 3
"""A lenient table ejects a player who lets this many turns in a row run out."""


class Ejection(msgspec.Struct, frozen=True):
    """Why a player lost a seat. Only its owner and the operator learn more than the contract."""

    seat: int
    contract: str
    """The code of the contract that was broken."""
    message: str
    """What went wrong. In another player's copy it is `withheld`."""
    move: str | None = None
    """The move that was refused, if there was one."""
    seed: int | UnsetType = UNSET
    """The seed of the turn that was open, so that the fault can be reproduced."""
    first_seed: int | UnsetType = UNSET
    """The seed of the seat's first turn."""
    seconds_used: float | UnsetType = UNSET
    """For a timeout, how long the player had been waited for."""
    seconds_left: float | UnsetType = UNSET
    """For a timeout, how long it had when the turn began, its bank included."""


class Absence(msgspec.Struct, frozen=True):
    """A player who did not play the game through, and was not ejected."""

    seat: int
    cause: Literal["stood-up", "absent", "stopped", "booted"]


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """Everything that happened in one game. Lists are by seat unless they say otherwise.

    A field is `UNSET` in a record that was written before the field existed.
    """

    format: int = FORMAT
    """The version of this format, which is 1."""
    id: str
    """The game's id."""
    game: str
    """The game's name, such as `tarot`."""
    options: dict[str, Any]
    """The options that it was played with."""
    players: list[str]
    """Who played. A house bot is called `parlour.NAME`."""
    scores: list[Score]
    """The final scores."""
    ejections: list[Ejection]
    """Each player who lost a seat by breaking a contract."""
    substituted: list[int]
    """How many of each seat's moves its player did not make."""
    timed_out: list[int] | UnsetType = UNSET
    """The moves, numbered from 0, that were made for a player whose time had run out."""
    by_substitute: list[int] | UnsetType = UNSET
    """The moves that a substitute made."""
    absences: list[Absence] | UnsetType = UNSET
    """The `seat` and the `cause` of each other player who did not play the game through."""
    rated: bool | UnsetType = UNSET
    """Whether the game counts in a hall's statistics."""
    table: str | None = None
    """The table's id, if the game was played on a hall."""
    started: datetime
    """When the game began."""
    chosen_deal: bool = False
    """True if the host chose the seed or the cards."""
    aborted: str | None = None
    """Why the game stopped before its end."""
    withheld: bool = False
    """True in a player's copy, which lacks what the rules keep secret after the end."""
    thinking_ms: list[int]
    """How long each move took, in the order of the moves."""
    events: list[Any]
    """All that happened, with the deals, so a replay needs no random generator."""

    @property
    def moves(self) -> int:
        """How many moves were made."""
        return len(self.thinking_ms)

    def result(self) -> GameResult:
        """Each seat's place and outcome, and whether the game was aborted or unrated."""
        absences = self._evident_absences() if self.absences is UNSET else self.absences
        causes: dict[int, Cause] = {absence.seat: absence.cause for absence in absences}
        causes |= {ejection.seat: "ejected" for ejection in self.ejections}
        lowest_wins, is_aborted = find_game(self.game).lowest_wins, self.aborted is not None
        seats = rank_seats(self.scores, causes, lowest_wins=lowest_wins, is_aborted=is_aborted)
        rated = None if self.rated is UNSET else self.rated
        return GameResult(seats, self.aborted, False if self.chosen_deal else rated)

    def places(self) -> list[int]:
        """Each seat's place in `result`. For an aborted game, its place when play stopped."""
        seats = replace(self, aborted=None).result().seats
        return [seat.place or len(self.scores) for seat in seats]

    def _evident_absences(self) -> list[Absence]:
        """Find the absent players in a record that does not list them.

        A player who was there and made no move at all would have been ejected for it.
        """
        if self.aborted or not any(count >= MISSED_TURNS for count in self.substituted):
            return []
        events = find_game(self.game).read_events(self.events)
        moves = Counter(event.seat for event in events if isinstance(event, Moved))
        counts = enumerate(self.substituted)
        absent = [seat for seat, count in counts if moves[seat] == count >= MISSED_TURNS]
        return [Absence(seat, "stood-up") for seat in absent]

    def copy_for(self, seat: int | None) -> Self:
        """The record as the player of `seat`, or a spectator, may have it."""
        game = find_game(self.game)
        ejections = [
            each if each.seat == seat else Ejection(each.seat, each.contract, "withheld")
            for each in self.ejections
        ]
        if game.conceal_after_end is None:
            return replace(self, ejections=ejections)
        events = game.conceal_after_end(game.read_events(self.events), seat)
        return replace(self, withheld=True, events=events, ejections=ejections)

    def to_json(self) -> bytes:
        """One line, without its line end."""
        return msgspec.json.encode(self)

    @classmethod
    def from_json(cls, line: bytes | str) -> Self:
        """Read one line. Raise `ParlourError` if it is not a record. `verify` checks its moves."""
        try:
            found = msgspec.json.decode(line, type=_Versioned).format
            if found != FORMAT:
                raise bad_record(f"the record is in format {found}; this Parlour reads {FORMAT}")
            return msgspec.json.decode(line, type=cls)
        except (ValueError, RecursionError) as error:
            raise bad_record(f"not a record: {printable(str(error), 200)}") from None


class _Versioned(msgspec.Struct):
    format: int


def read_records(path: Path | str) -> Iterator[Record]:
    """The records of a file that has one on each line."""
    return map(RecordLine.read, record_lines(path))


class RecordLine(NamedTuple):
    """A record that has not been decoded yet, which takes far longer than finding it."""

    place: str
    text: str

    def read(self) -> Record:
        try:
            return Record.from_json(self.text)
        except ParlourError as error:
            raise ParlourError(error.code, f"{self.place}: {error}") from None


def record_lines(path: Path | str) -> Iterator[RecordLine]:
    with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_BYTES), ""), 1):
            if len(line) >= MAX_RECORD_BYTES:
                message = f"{path}, line {number}: longer than {MAX_RECORD_BYTES >> 20} MiB"
                raise ParlourError(ErrorCode.TOO_LARGE, message)
            if not line.isspace():
                yield RecordLine(f"{path}, line {number}", line)
