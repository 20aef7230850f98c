"""A round of betting between two players, with a few sizes of bet, as a tree for the solver."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple, Self, TypeAlias

HERO, RIVAL, FOLD, SHOWDOWN, DEAL = range(5)
"""The kinds of node: a player's decision, an end of the hand, or the deal of one more round."""

FOLDING: Final = -1
"""The action of folding. Any other action is the actor's total bet after making it."""
Line: TypeAlias = tuple[int, ...]
Row: TypeAlias = tuple[int, int, float, float]
"""A node's kind, the index after its last descendant, the hero's stake, and the toll."""

BETS: Final = ((0.4, 0.8, 1.4), (0.4, 0.8), (0.35, 0.7), (0.5, 1.0))
"""The hero's sizes for a first raise, as fractions of the pot, indexed by the rounds to come."""
RAISE: Final = 0.8
"""The size of every other raise."""
MAX_RAISES: Final = 3
"""After this many raises in a round, the only raise that is tried is all in."""
MAX_SHOVES: Final = (3, 1.5, 1.5, 8)
"""The largest all-in that is tried, in pots, indexed by the rounds to come."""
LATER_BETS: Final = (0, 0.75, 1.25, 1.5)
"""The size in pots of the one bet that replaces all later betting, indexed likewise."""
TOLL: Final = 0.2
TOLL_BLINDS: Final = 100
"""A rival who puts in many chips is the likeliest to have been misread, so the hero plays as if a
showdown cost a fraction of its stake. That fraction grows with the stake, up to `TOLL_BLINDS`."""
COMMITTING: Final = 0.6
"""A bet of more than this fraction of the chips is made an all-in."""


class Duel(NamedTuple):
    bets: tuple[int, int]
    """The hero's bet and the rival's bet."""
    limit: int
    """The most that both can bet in this round."""
    carried: float
    """Half of the chips that are in the pot apart from these two bets."""
    big_blind: int
    least_raise: int
    raises: int
    actor: int
    closes: bool
    """Whether a check or a call ends the round."""
    rounds_to_come: int
    first_later: int
    """The player who acts first in the later rounds."""
    rival_may_fold: bool
    rivals: int
    """How many players the rival stands for."""
    is_later: bool = False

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
        folding = [FOLDING] if may_fold else []
        return [*folding, self.high, *sorted(self._raises())]

    def after(self, action: int) -> Self:
        """Return the duel after a check, a call or a raise."""
        rise, (hero, rival) = action - self.high, self.bets
        return self._replace(
            bets=(action, rival) if self.actor == HERO else (hero, action),
            least_raise=max(self.least_raise, rise),
            raises=self.raises + (rise > 0),
            actor=1 - self.actor,
            closes=True,
        )

    def later(self) -> Self | None:
        """Merge the rounds to come into one, with one size of bet and no raise."""
        bet = min(self.limit - self.high, round(LATER_BETS[self.rounds_to_come] * self.called_pot))
        if not bet:
            return None
        return self._replace(
            bets=(0, 0),
            limit=bet,
            carried=self.carried + self.high,
            raises=0,
            actor=self.first_later,
            closes=False,
            rounds_to_come=0,
            is_later=True,
        )

    def planned(self, line: Line) -> Line:
        """Cut the line after its last action that is not one of the usual sizes."""
        duel, needed = self, 0
        for count, action in enumerate(line, 1):
            needed = needed if action in duel.actions() else count
            duel = duel.after(action)
        return line[:needed]

    def _raises(self) -> set[int]:
        high, limit, pot = self.high, self.limit, self.called_pot
        if limit <= high:
            return set()
        if self.is_later or self.raises >= MAX_RAISES:
            return {limit}
        parts = (RAISE,) if self.raises or self.actor == RIVAL else BETS[self.rounds_to_come]
        amounts = [high + max(self.least_raise, round(part * pot)) for part in parts]
        if limit - high <= MAX_SHOVES[self.rounds_to_come] * pot:
            amounts.append(limit)
        return {limit if amount > COMMITTING * limit else amount for amount in amounts}


@dataclass(slots=True)
class Node:
    number: int
    duel: Duel | None = None
    """None once the round is over."""
    children: dict[int, "Node"] = field(default_factory=dict)
    """The node that each action leads to."""
    later: "Node | None" = None
    """The next round, if this node is a deal."""


class Tree:
    """The tree of a duel. It has the usual actions, and also those of `line`."""

    def __init__(self, duel: Duel, line: Line) -> None:
        self.rows: list[Row] = []
        """Each node comes before those below it."""
        self.root = self._grow(duel, line)

    def _grow(self, duel: Duel, line: Line) -> Node:
        node = Node(self._add(duel.actor), duel)
        for action in sorted({*duel.actions(), *line[:1]}):
            if action == FOLDING:
                lost = duel.carried + duel.bets[duel.actor]
                child = Node(self._add(FOLD, -lost if duel.actor == HERO else lost))
            elif action == duel.high and duel.closes:
                child = self._end(duel)
            else:
                child = self._grow(duel.after(action), line[1:] if line[:1] == (action,) else ())
            node.children[action] = child
        self._close(node.number)
        return node

    def _end(self, duel: Duel) -> Node:
        stake = duel.carried + duel.high
        if not (later := duel.later()):
            toll = stake * TOLL * min(1, stake / (TOLL_BLINDS * duel.big_blind))
            return Node(self._add(SHOWDOWN, stake, toll))
        node = Node(self._add(DEAL, stake))
        node.later = self._grow(later, ())
        self._close(node.number)
        return node

    def _add(self, kind: int, stake: float = 0, toll: float = 0) -> int:
        self.rows.append((kind, len(self.rows) + 1, stake, toll))
        return len(self.rows) - 1

    def _close(self, number: int) -> None:
        kind, _, stake, toll = self.rows[number]
        self.rows[number] = kind, len(self.rows), stake, toll
