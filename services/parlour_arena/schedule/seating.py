"""Who sits where on each deal. It all follows from the secret, so it is never stored."""

from functools import lru_cache
from itertools import combinations, permutations
from random import Random
from typing import Final, Literal, Self, TypeAlias

import msgspec

from parlour.luck import game_secret
from parlour.messages.arena import Terms

ROUND: Final = 120
"""Who meets whom is evened out over this many deals. Finding one deal draws no more."""

Seats: TypeAlias = tuple[int | None, ...]
"""For each seat the number of its entrant, or None for the field."""


class Schedule(msgspec.Struct, frozen=True):
    secret: str
    entrants: int
    players: int
    method: Literal["duplicate", "rotation", "swap"]
    """`swap` is for two entrants, who take two seats and then each other's."""

    @classmethod
    def of(cls, terms: Terms, secret: str = "") -> Self:
        assert terms.method != "alone", "a marking has no schedule"
        return cls(secret, len(terms.entrants), terms.players, terms.method)

    @property
    def games_per_deal(self) -> int:
        if self.method == "swap":
            return 2
        tables = -(-self.entrants // self.players)
        return tables * self.players if self.method == "rotation" else max(2, tables)

    def tables(self, deal: int) -> list[Seats]:
        if self.method == "swap":
            seats = self.rng("swap", deal).sample(range(self.players), 2)
            return [
                tuple(pair.index(seat) if seat in pair else None for seat in range(self.players))
                for pair in (seats, seats[::-1])
            ]
        tables = _round(self, deal // ROUND).tables(deal % ROUND)
        if self.method == "rotation":
            return [table[turn:] + table[:turn] for table in tables for turn in range(self.players)]
        # A lone table has nobody to be compared with, so the field plays the deal as well.
        return tables if len(tables) > 1 else [*tables, (None,) * self.players]

    def rng(self, purpose: str, number: int) -> Random:
        """A generator that is hashed apart from the deals, since entrants see where they sit."""
        return Random(game_secret(f"{self.secret}/{purpose}", number))


class _Round:
    """Deal by deal, brings together those who have met least, in the seats they have held least."""

    def __init__(self, schedule: Schedule, number: int) -> None:
        self._entrants, self._players = schedule.entrants, schedule.players
        self._rng = schedule.rng("round", number)
        self._places = schedule.entrants + -schedule.entrants % schedule.players
        self._met = [[0] * self._places for _ in range(self._places)]
        self._held = [[0] * self._players for _ in range(self._places)]
        self._deals: list[list[Seats]] = []

    def tables(self, deal: int) -> list[Seats]:
        while len(self._deals) <= deal:
            groups = self._groups()
            self._rebalance(groups)
            self._deals.append([self._seat(group) for group in groups])
        return self._deals[deal]

    def _groups(self) -> list[list[int]]:
        left, groups = self._rng.sample(range(self._places), self._places), []
        while left:
            group = [left.pop()]
            known = self._met[group[0]]
            while len(group) < self._players:
                group.append(min(left, key=known.__getitem__))
                left.remove(group[-1])
                known = [a + b for a, b in zip(known, self._met[group[-1]], strict=True)]
            groups.append(group)
        return groups

    def _rebalance(self, groups: list[list[int]]) -> None:
        """The last groups got whoever was left: let them trade members where that helps."""
        for late in groups[:-4:-1]:
            for other in groups:
                if other is not late:
                    self._trade(late, other)

    def _trade(self, first: list[int], second: list[int]) -> None:
        for i in range(self._players):
            for j in range(self._players):
                a, b = self._met[first[i]], self._met[second[j]]
                gain = sum(a[who] - b[who] for who in first)
                gain += sum(b[who] - a[who] for who in second)
                if gain + 2 * a[second[j]] > 0:
                    first[i], second[j] = second[j], first[i]

    def _seat(self, group: list[int]) -> Seats:
        held = self._held
        self._rng.shuffle(group)
        for i, j in permutations(range(self._players), 2):
            a, b = held[group[i]], held[group[j]]
            if a[j] + b[i] < a[i] + b[j]:
                group[i], group[j] = group[j], group[i]
        for seat, member in enumerate(group):
            held[member][seat] += 1
        for one, other in combinations(group, 2):
            self._met[one][other] += 1
            self._met[other][one] += 1
        return tuple(member if member < self._entrants else None for member in group)


_round: Final = lru_cache(maxsize=16)(_Round)
