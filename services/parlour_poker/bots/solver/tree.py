"""The rest of a hand as a tree, in the form that the solver's kernel reads.

The current round has the actions of its duel. At most two later rounds follow it, with fewer sizes
of bet. A full deal before the last tells each player the level of its final strength. A half deal
before the other tells it so half of the time, which stands for a draw that may still come.
"""

from struct import Struct
from typing import Final, NamedTuple

from parlour_poker.bots.solver.duel import COMMITTING, FOLDING, HERO, RAISE, Duel, Line

FOLD, SHOWDOWN, HALF_DEAL, FULL_DEAL = range(2, 6)
"""The kinds of node, apart from the decisions of `HERO` and `RIVAL`."""
ROW: Final = Struct("iif")
"""A node's kind, the number of nodes in its subtree, and the hero's stake."""


class Round(NamedTuple):
    bets: tuple[float, ...]
    """The sizes of a bet, as fractions of the pot."""
    has_raise: bool = False


LATER_ROUNDS: Final = (
    (),
    (Round((0.6, 2), has_raise=True),),
    (Round((0.75,)), Round((0.9,))),
    (Round((0.65,)), Round((0.9,))),
)
"""The rounds that stand for the rest of the hand, indexed by the rounds to come."""


class Decision(NamedTuple):
    """A node of the current round at which a player acts."""

    duel: Duel
    children: dict[int, int]
    """The number of the node that each action leads to."""
    known: int | None
    """The action that the line takes here, if it takes one."""


class Tree:
    """The tree of a duel. It has the usual actions, and also those of `line`."""

    def __init__(self, duel: Duel, line: Line) -> None:
        self.decisions: dict[Line, Decision] = {}
        """Each decision, under the actions that lead to it."""
        self.rows = self._grow(duel, (), line, 0)
        """Each node comes before those below it."""

    def _grow(self, duel: Duel, path: Line, line: Line, number: int) -> bytes:
        known = line[len(path)] if len(line) > len(path) and line[: len(path)] == path else None
        decision = self.decisions[path] = Decision(duel, {}, known)
        below = b""
        for action in duel.actions(known):
            child = decision.children[action] = number + 1 + len(below) // ROW.size
            if action == FOLDING:
                below += _fold(duel.actor, duel.carried + duel.bets[duel.actor])
            elif action == duel.high and duel.closes:
                below += _after_round(duel)
            else:
                below += self._grow(duel.after(action), (*path, action), line, child)
        return node(duel.actor, 0, below)


def node(kind: int, stake: float, below: bytes = b"") -> bytes:
    return ROW.pack(kind, 1 + len(below) // ROW.size, stake) + below


def _fold(actor: int, lost: float) -> bytes:
    return node(FOLD, -lost if actor == HERO else lost)


def _after_round(duel: Duel) -> bytes:
    stake, rounds = duel.carried + duel.high, LATER_ROUNDS[duel.rounds_to_come]
    if not rounds or duel.high == duel.limit or not duel.rival_may_fold:
        return node(SHOWDOWN, stake)
    return _LaterRound(rounds, stake, duel.carried + duel.limit, duel.first_later).rows()


class _LaterRound(NamedTuple):
    rounds: tuple[Round, ...]
    """This round, and those after it."""
    stake: float
    most: float
    """The stake of a player who is all in."""
    first: int

    def rows(self) -> bytes:
        if not self.rounds:
            return node(SHOWDOWN, self.stake)
        if self.stake == self.most:
            return node(FULL_DEAL, self.stake, node(SHOWDOWN, self.stake))
        bets = sorted({self._raised(self.stake, part) for part in self.rounds[0].bets})
        second = 1 - self.first
        checked = node(second, 0, self._then(self.stake) + self._answers(self.first, bets))
        opening = node(self.first, 0, checked + self._answers(second, bets))
        return node(HALF_DEAL if len(self.rounds) > 1 else FULL_DEAL, self.stake, opening)

    def _answers(self, actor: int, bets: list[float]) -> bytes:
        """Return the actor's decision against each of the bets."""
        rows = b""
        for bet in bets:
            answers = _fold(actor, self.stake) + self._then(bet)
            if self.rounds[0].has_raise and bet < self.most:
                called = self._then(self._raised(bet, RAISE))
                answers += node(1 - actor, 0, _fold(1 - actor, bet) + called)
            rows += node(actor, 0, answers)
        return rows

    def _raised(self, stake: float, part: float) -> float:
        raised = stake * (1 + 2 * part)
        return self.most if raised - self.stake > COMMITTING * (self.most - self.stake) else raised

    def _then(self, stake: float) -> bytes:
        return _LaterRound(self.rounds[1:], stake, self.most, self.first).rows()
