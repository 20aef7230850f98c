"""A planned game, and what the arena keeps of its record."""

from collections.abc import Mapping
from typing import Self

import msgspec

from parlour import Ejected, Moved, Record, Score, find_game
from parlour._protocol.violations import ABSENT
from parlour.results import Cause
from parlour_arena.schedule.seating import Seats


class Fixture(msgspec.Struct, frozen=True, omit_defaults=True):
    deal: int
    table: int
    seats: Seats
    absent: tuple[int, ...] = ()
    """The seats in which a house bot sits instead of their entrant."""

    @property
    def present(self) -> list[int]:
        seated = (entrant for seat, entrant in enumerate(self.seats) if seat not in self.absent)
        return [entrant for entrant in seated if entrant is not None]


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """The result of one game. Each list has an item for each seat."""

    deal: int
    table: int
    seats: Seats
    scores: list[Score]
    moves: list[int]
    thinking_ms: list[int]
    forfeits: dict[int, str] = {}
    """For each seat that forfeited, the contract that it broke."""
    aborted: bool = False
    messages: dict[int, str] = {}
    """For a local game, what went wrong in each seat that forfeited. A hall has the record."""

    @classmethod
    def of(cls, fixture: Fixture, record: Record) -> Self:
        moves, thinking = [0] * len(fixture.seats), [0] * len(fixture.seats)
        forfeits, times = dict.fromkeys(fixture.absent, ABSENT), iter(record.thinking_ms)
        for event in find_game(record.game).read_events(record.events):
            if isinstance(event, Ejected):
                forfeits[event.seat] = event.contract
            elif isinstance(event, Moved):
                taken = next(times, 0)
                if event.seat not in forfeits:
                    moves[event.seat] += 1
                    thinking[event.seat] += taken
        where = fixture.deal, fixture.table, fixture.seats
        return cls(*where, record.scores, moves, thinking, forfeits, record.aborted is not None)


def causes_of(forfeits: Mapping[int, str]) -> dict[int, Cause]:
    return {seat: "absent" if code == ABSENT else "ejected" for seat, code in forfeits.items()}
