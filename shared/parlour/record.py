"""A finished game as one line of JSON."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, Final, Self

import msgspec
from msgspec.structs import replace

from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.game import Score
from parlour.registry import find_game

FORMAT: Final = 1
MAX_RECORD_BYTES: Final = 32 << 20


class Ejection(msgspec.Struct, frozen=True):
    """Why a player lost a seat. Only its owner learns `message` and `move` during the game."""

    seat: int
    contract: str
    message: str
    move: str | None = None


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """Everything that happened in one game. Lists are by seat unless they say otherwise."""

    format: int = FORMAT
    id: str
    game: str
    options: dict[str, Any]
    players: list[str]
    scores: list[Score]
    ejections: list[Ejection]
    substituted: list[int]
    """How many of each seat's moves its player did not make."""
    table: str | None = None
    started: datetime
    chosen_deal: bool = False
    """The host chose the seed or the cards."""
    aborted: str | None = None
    """Why the game stopped before its end."""
    withheld: bool = False
    """This is a player's copy, without what the rules keep secret after the end."""
    thinking_ms: list[int]
    """By move."""
    events: list[Any]

    @property
    def moves(self) -> int:
        return len(self.thinking_ms)

    def places(self) -> list[int]:
        """Each seat's place, from 1. Equal scores share a place; the ejected share the last."""
        sign = 1 if find_game(self.game).lowest_wins else -1
        ejected = {ejection.seat for ejection in self.ejections}
        keys = [
            (1, 0) if seat in ejected else (0, sign * score)
            for seat, score in enumerate(self.scores)
        ]
        return [1 + sum(other < key for other in keys) for key in keys]

    def copy_for(self, seat: int | None) -> Self:
        """The record as the player of `seat`, or a spectator, may have it."""
        game = find_game(self.game)
        if game.conceal_after_end is None:
            return self
        return replace(
            self,
            withheld=True,
            events=game.conceal_after_end(game.read_events(self.events), seat),
            ejections=[
                each if each.seat == seat else Ejection(each.seat, each.contract, "withheld")
                for each in self.ejections
            ],
        )

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def from_json(cls, line: bytes | str) -> Self:
        try:
            found = msgspec.json.decode(line, type=_Versioned).format
            if found != FORMAT:
                raise ParlourError(
                    ErrorCode.BAD_RECORD,
                    f"the record is in format {found}; this Parlour reads {FORMAT}",
                )
            return msgspec.json.decode(line, type=cls)
        except (ValueError, RecursionError) as error:
            raise ParlourError(
                ErrorCode.BAD_RECORD, f"not a record: {printable(str(error), 200)}"
            ) from None


class _Versioned(msgspec.Struct):
    format: int


def read_records(path: Path | str) -> Iterator[Record]:
    """The records of a file that has one on each line."""
    with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_BYTES), ""), 1):
            try:
                if len(line) >= MAX_RECORD_BYTES:
                    raise ParlourError(
                        ErrorCode.TOO_LARGE, f"longer than {MAX_RECORD_BYTES >> 20} MiB"
                    )
                if line.strip():
                    yield Record.from_json(line)
            except ParlourError as error:
                raise ParlourError(error.code, f"{path}, line {number}: {error}") from None
