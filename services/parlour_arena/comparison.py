"""Two bots on paired deals, until a sequential test tells them apart."""

from collections import Counter, defaultdict
from typing import Literal

import msgspec

from parlour.messages.arena import Interval, Terms
from parlour_arena.intervals import LEAST_SCATTER_OF_WINS, Sequential
from parlour_arena.outcome import Measure, Outcome


class Comparison(msgspec.Struct, frozen=True):
    verdict: Literal["a", "b", "undecided"]
    difference: float
    """By how much A is the better in a game, whichever way the game's scores run."""
    interval: Interval | None
    deals: int
    measure: Literal["score", "wins"]
    forfeits: dict[str, dict[str, int]]
    """For `a` and for `b`, by contract."""


class PairedTest:
    """Weighs the deals in their order, so the verdict does not depend on which game ends first."""

    def __init__(self, terms: Terms) -> None:
        self._measure = Measure(terms)
        self._are_wins = self._measure.measure == "wins"
        self._lead = Sequential(LEAST_SCATTER_OF_WINS * self._are_wins)
        self._early: defaultdict[int, list[Outcome]] = defaultdict(list)
        self._next = 0
        self._forfeits: dict[str, Counter[str]] = {"a": Counter(), "b": Counter()}

    @property
    def verdict(self) -> Literal["a", "b", "undecided"]:
        low, high = self._lead.interval or (0, 0)
        return "a" if low > 0 else "b" if high < 0 else "undecided"

    def add(self, outcome: Outcome) -> None:
        self._early[outcome.deal].append(outcome)
        while len(self._early[self._next]) == 2 and self.verdict == "undecided":
            pair = self._early.pop(self._next)
            self._next += 1
            if not any(game.aborted for game in pair):
                self._lead.add(sum(map(self._weigh, pair)) / 2)

    def comparison(self) -> Comparison:
        interval = self._lead.interval
        if interval is not None and self._are_wins:
            interval = max(-1.0, interval[0]), min(1.0, interval[1])
        forfeits = {side: dict(counts.most_common()) for side, counts in self._forfeits.items()}
        lead, measure = self._lead, self._measure.measure
        return Comparison(self.verdict, lead.mean, interval, lead.size, measure, forfeits)

    def _weigh(self, game: Outcome) -> float:
        a, b = game.seats.index(0), game.seats.index(1)
        for side, seat in (("a", a), ("b", b)):
            if seat in game.forfeits:
                self._forfeits[side][game.forfeits[seat]] += 1
        earned = self._measure.earned(game)
        return self._measure.sign * (earned[a] - earned[b])
