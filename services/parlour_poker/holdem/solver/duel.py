"""A round of betting between two, with a few sizes of bet, as a tree for the solver."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple, Self, TypeAlias

HERO, RIVAL, FOLD, SHOWDOWN, DEAL = range(5)
"""The kinds of node. The hero is the seat that searches. A deal leads to one more round."""

FOLDING: Final = -1
"""Any other action is the actor's bet after it, so a check and a call are the bet to match."""
Line: TypeAlias = tuple[int, ...]

BETS: Final = ((0.4, 0.8, 1.4), (0.4, 0.8), (0.35, 0.7), (0.5, 1.0))
"""By the rounds to come, the hero's sizes for a round's first raise. Sizes are parts of the pot."""
RAISE: Final = 0.8
"""The size of every other raise."""
MAX_RAISES: Final = 3
"""After so many, the only raise is all in."""
MAX_SHOVES: Final = (3, 1.5, 1.5, 8)
"""By the rounds to come, the largest all-in that is tried."""
LATER_BETS: Final = (0, 0.75, 1.25, 1.5)
"""By the rounds to come, the one bet that stands for them all."""
COMMITTING: Final = 0.6
"""A bet of more than this part of the chips becomes all of them."""


class Duel(NamedTuple):
    bets: tuple[int, int]
    """The hero's and the rival's."""
    limit: int
    """The most that both can bet in this round."""
    carried: float
    """Half of the rest of the pot."""
    least_raise: int
    raises: int
    actor: int
    closes: bool
    """Whether a check or a call ends the round."""
    rounds_to_come: int
    first_later: int
    """Who acts first in those."""
    rival_may_fold: bool
    rivals: int
    """How many players the rival stands for."""

    @property
    def high(self) -> int:
        return max(self.bets)

    @property
    def to_call(self) -> int:
        return self.high - self.bets[self.actor]

    @property
    def called_pot(self) -> float:
        return 2 * (self.carried + self.high)

    @property
    def is_preflop(self) -> bool:
        return self.rounds_to_come == len(BETS) - 1

    def actions(self) -> list[int]:
        may_fold = self.to_call and (self.actor == HERO or self.rival_may_fold)
        return [*[FOLDING] * bool(may_fold), self.high, *sorted(self._raises())]

    def after(self, action: int) -> Self:
        """For a check, a call or a raise."""
        rise, (hero, rival) = action - self.high, self.bets
        return self._replace(
            bets=(action, rival) if self.actor == HERO else (hero, action),
            least_raise=max(self.least_raise, rise),
            raises=self.raises + (rise > 0),
            actor=1 - self.actor,
            closes=True,
        )

    def planned(self, line: Line) -> Line:
        """The line up to its last action that a tree would not have of itself."""
        duel, needed = self, 0
        for count, action in enumerate(line, 1):
            needed = needed if action in duel.actions() else count
            duel = duel.after(action)
        return line[:needed]

    def _raises(self) -> set[int]:
        high, limit, pot = self.high, self.limit, self.called_pot
        if limit <= high:
            return set()
        if self.raises >= MAX_RAISES:
            return {limit}
        parts = (RAISE,) if self.raises or self.actor == RIVAL else BETS[self.rounds_to_come]
        amounts = [high + max(self.least_raise, round(part * pot)) for part in parts]
        amounts += [limit] * (limit - high <= MAX_SHOVES[self.rounds_to_come] * pot)
        return {limit if amount > COMMITTING * limit else amount for amount in amounts}


@dataclass(slots=True)
class Node:
    """Of the present round."""

    number: int
    duel: Duel | None = None
    """None once the round is over."""
    children: dict[int, "Node"] = field(default_factory=dict)
    """By action."""


class Tree:
    """It has the actions of `line` beside the usual ones."""

    def __init__(self, duel: Duel, line: Line) -> None:
        self.rows: list[tuple[int, int, float]] = []
        """For each node, before those below it: its kind, where those end, and the hero's stake."""
        self.root = self._grow(duel, line)

    def _grow(self, duel: Duel, line: Line) -> Node:
        node = Node(self._add(duel.actor), duel)
        for action in sorted({*duel.actions(), *line[:1]}):
            if action == FOLDING:
                child = Node(self._add_fold(duel.actor, duel.carried + duel.bets[duel.actor]))
            elif action == duel.high and duel.closes:
                child = Node(self._add_end(duel))
            else:
                child = self._grow(duel.after(action), line[1:] if line[:1] == (action,) else ())
            node.children[action] = child
        self._close(node.number)
        return node

    def _add_end(self, duel: Duel) -> int:
        stake = duel.carried + duel.high
        bet = min(duel.limit - duel.high, LATER_BETS[duel.rounds_to_come] * duel.called_pot)
        if not bet:
            return self._add(SHOWDOWN, stake)
        first, second = duel.first_later, 1 - duel.first_later
        deal, opening, checked = self._add(DEAL, stake), self._add(first), self._add(second)
        self._add(SHOWDOWN, stake)
        for caller, bettors_node in ((first, checked), (second, opening)):
            answer = self._add(caller)
            if caller == HERO or duel.rival_may_fold:
                self._add_fold(caller, stake)
            self._add(SHOWDOWN, stake + bet)
            self._close(answer)
            self._close(bettors_node)
        self._close(deal)
        return deal

    def _add_fold(self, folder: int, stake: float) -> int:
        return self._add(FOLD, -stake if folder == HERO else stake)

    def _add(self, kind: int, stake: float = 0) -> int:
        self.rows.append((kind, len(self.rows) + 1, stake))
        return len(self.rows) - 1

    def _close(self, number: int) -> None:
        kind, _, stake = self.rows[number]
        self.rows[number] = kind, len(self.rows), stake
