"""Solves one round of betting between two ranges, by counterfactual regret minimisation (CFR+).

Only a part of the rival's range adapts, and the rest keeps its habits. The hero's strategy thus
exploits the habits as far as it can without losing much to a rival who has none.
"""

from typing import Final, NamedTuple

import numpy as np

from parlour_poker.bots.solver import _kernel
from parlour_poker.bots.solver.duel import FOLDING, HERO, Duel, Line, Node, Row, Tree
from parlour_poker.bots.solver.strengths import LEVEL_GRADES, Buckets, Floats, summed
from parlour_poker.bots.solver.styles import HUGE, Choice, habits

UNEXPECTED: Final = 0.005
"""However a player bets, every hole keeps at least this fraction of its weight."""
_NODE: Final = np.dtype("i4, i4, f4, f4")


class Problem(NamedTuple):
    nodes: list[Row]
    ranges: Floats
    """The weight of each bucket for the hero, and for the part of the rival that adapts."""
    habitual: Floats
    """For each node and bucket, the weight with which the rival's other part reaches the node."""
    edges: Floats
    futures: Floats


def solve(problem: Problem, iterations: int) -> Floats:
    """Two arrays by node and bucket: the chance of the action that leads to the node, and the
    hero's value there times the rival's reach. The values leave out the tolls."""
    nodes, *arrays = problem
    tree = np.array(nodes, dtype=_NODE).tobytes()
    ranges, habitual, edges, futures = (array.astype(np.float32).tobytes() for array in arrays)
    found = _kernel.solve(tree, ranges, habitual, edges, futures, iterations)
    return np.frombuffer(found, dtype=np.float32).reshape(2, len(nodes), -1).astype(float)


class Solution:
    """`hero` is a weight for each hole, and `rival` is a range. Each adds up to 1."""

    def __init__(
        self, tree: Tree, buckets: Buckets, hero: Floats, rival: Floats, iterations: int
    ) -> None:
        self._root, self._of, self._grades = tree.root, buckets.of, buckets.grades
        self._futures = buckets.futures
        count = len(buckets.grades)
        own, *self._rival = [summed(buckets.of, weights, count) for weights in (hero, *rival)]
        habitual = np.zeros((len(tree.rows), count))
        self._spread(tree.root, np.array(self._rival[1:]), habitual)
        ranges = np.array([own, self._rival[0]])
        problem = Problem(tree.rows, ranges, habitual, buckets.edges, buckets.futures)
        # Solutions are cached, so save memory. The kernel computes in 32 bits anyway.
        self._strategy, self._values = solve(problem, iterations).astype(np.float32)

    def likelihoods(self, line: Line) -> tuple[Floats, Floats]:
        """Return the chance of the line for each hero's hole, and each rival's style and hole."""
        _, hero, rival = self._follow(line)
        return (hero + UNEXPECTED)[self._of], (rival + UNEXPECTED)[:, self._of]

    def choices(self, line: Line, hole: int) -> dict[int, tuple[float, float]]:
        """Return the chance and the value in chips of each of the hero's actions after the line."""
        node, _, rival = self._follow(line)
        reach, bucket = float((rival * self._rival).sum()), self._of[hole]
        return {
            action: (
                float(self._strategy[child.number, bucket]),
                float(self._values[child.number, bucket]) / reach,
            )
            for action, child in node.children.items()
        }

    def _follow(self, line: Line) -> tuple[Node, Floats, Floats]:
        node, hero, rival = self._root, np.ones(len(self._grades)), np.ones(np.shape(self._rival))
        for action in line:
            assert node.duel is not None
            child = node.children[action]
            if node.duel.actor == HERO:
                hero *= self._strategy[child.number]
            else:
                rival[0] *= self._strategy[child.number]
                rival[1:] *= self._habits(node.duel, node)[[*node.children].index(action)]
            node = child
        return node, hero, rival

    def _spread(self, node: Node, reach: Floats, habitual: Floats) -> None:
        if node.duel is None:
            habitual[node.number, : reach.shape[1]] = reach.sum(axis=0)
            if node.later:
                self._spread(node.later, np.einsum("sb,bl->sl", reach, self._futures), habitual)
        elif node.duel.actor == HERO:
            for child in node.children.values():
                self._spread(child, reach, habitual)
        else:
            onward = reach * self._habits(node.duel, node)
            for child, part in zip(node.children.values(), onward, strict=True):
                self._spread(child, part, habitual)

    def _habits(self, duel: Duel, node: Node) -> Floats:
        """Return the chance of each action, for each style that has habits and each bucket."""
        high, pot = duel.high, duel.called_pot
        are_huge = tuple(action - high > HUGE * pot for action in node.children if action > high)
        odds = duel.to_call / (pot - duel.to_call) if FOLDING in node.children else 0
        chances = habits(Choice(odds, duel.raises, duel.rivals, duel.is_preflop, are_huge))
        grades = LEVEL_GRADES if duel.is_later else self._grades
        return chances[-len(node.children) :, 1:].take(grades, axis=2)
