"""A planned game, what the arena keeps of its record, and how that is scored."""

from collections.abc import Mapping, Sequence
from typing import Final, Self

import msgspec

from parlour.events import Ejected, Moved
from parlour.game import Score
from parlour.messages.arena import Terms
from parlour.record import Record
from parlour.registry import find_game
from parlour.results import Cause, rank_seats, win_shares
from parlour_arena.schedule import Seats

ABSENT: Final = "absent"
"""The forfeit of an entrant who was not there when its game began."""


class Fixture(msgspec.Struct, frozen=True, omit_defaults=True):
    deal: int
    table: int
    seats: Seats
    absent: tuple[int, ...] = ()
    """The seats in which a house bot sits instead of their entrant."""

    @property
    def present(self) -> list[int]:
        seated = (it for seat, it in enumerate(self.seats) if seat not in self.absent)
        return [entrant for entrant in seated if entrant is not None]


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """Its lists are by seat."""

    deal: int
    table: int
    seats: Seats
    scores: list[Score]
    moves: list[int]
    thinking_ms: list[int]
    forfeits: dict[int, str] = {}
    """Seat -> contract."""
    aborted: bool = False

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


class Measure:
    """Turns a game into the measure that its rules name. Its lists are by seat."""

    def __init__(self, terms: Terms) -> None:
        game = find_game(terms.game)
        self.measure = game.measure
        self.lowest_wins = game.lowest_wins and game.measure == "score"
        self.sign = -1 if self.lowest_wins else 1
        """Makes a greater value the better one."""
        self._lowest_wins = game.lowest_wins
        self._score_sign = -1 if game.lowest_wins else 1
        self._floor = game.worst_score(terms.players, game.read_options(terms.options))

    def scores(self, outcome: Outcome) -> list[Score]:
        """With the floor for a forfeit."""
        forfeits = outcome.forfeits
        return [self._floor if seat in forfeits else it for seat, it in enumerate(outcome.scores)]

    def earned(self, outcome: Outcome) -> Sequence[float]:
        if self.measure == "wins":
            return self._wins(outcome.scores, outcome.forfeits)
        return self.scores(outcome)

    def as_played(self, outcome: Outcome) -> Sequence[float]:
        """What each seat made, whoever finished the game in it: the mark for other tables."""
        return self._wins(outcome.scores, {}) if self.measure == "wins" else outcome.scores

    def margin(self, outcome: Outcome, seat: int) -> float:
        scores = [self._score_sign * score for score in self.scores(outcome)]
        own = scores.pop(seat)
        return own - max(scores, default=0)

    def _wins(self, scores: Sequence[Score], forfeits: Mapping[int, str]) -> list[float]:
        causes: dict[int, Cause] = {
            seat: "absent" if code == ABSENT else "ejected" for seat, code in forfeits.items()
        }
        return win_shares(rank_seats(scores, causes, lowest_wins=self._lowest_wins))
