"""Counterfactual regret minimisation (CFR+) over a tree, for all buckets at once.

Only a part of the rival's range adapts. The rest keeps its habits, so the hero's strategy gains
from those as far as it can without giving much to a rival who has none.
"""

from typing import Final, NamedTuple

import numpy as np

from parlour._compiled import extension
from parlour_poker.holdem.solver.duel import DEAL, FOLD, HERO, RIVAL, Row
from parlour_poker.holdem.solver.strengths import Floats

TRACE: Final = 1e-6
TINY: Final = 1e-20
SLOWER: Final = 12
"""Without the kernel, the iterations are divided by this."""

_NODE: Final = np.dtype("i4, i4, f4, f4")


class Problem(NamedTuple):
    nodes: list[Row]
    ranges: Floats
    """By bucket, the hero's and the part of the rival's that adapts."""
    habitual: Floats
    """By node and bucket, how much of the rest comes there."""
    edges: Floats
    futures: Floats


def solve(problem: Problem, iterations: int) -> Floats:
    """Two arrays by node and bucket: the chance of the action that leads to the node, and the
    hero's value there times the rival's reach. The values leave out the tolls."""
    if kernel := extension(__package__):
        nodes, *arrays = problem
        numbers = [np.array(nodes, dtype=_NODE), *(it.astype(np.float32) for it in arrays)]
        found = kernel.solve(*(it.tobytes() for it in numbers), iterations)
        return np.frombuffer(found, dtype=np.float32).reshape(2, len(nodes), -1).astype(float)
    return PortableSolver(problem).solve(max(1, iterations // SLOWER))


class PortableSolver:
    """The same steps as in kernel/regrets.c."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._children: dict[int, list[int]] = {}
        for node, (kind, end, *_) in enumerate(problem.nodes):
            child = node + 1
            while kind <= RIVAL and child < end:
                self._children.setdefault(node, []).append(child)
                child = problem.nodes[child][1]
        self._average, self._values, self._regrets = np.zeros((3, *problem.habitual.shape))
        self._player, self._weight = HERO, 0

    def solve(self, iterations: int) -> Floats:
        for done in range(1, iterations + 1):
            for self._player in HERO, RIVAL:
                self._weight = done * done
                self._visit(0, self._problem.ranges[1 - self._player], is_later=False)
        for children in self._children.values():
            self._average[children] = _chances(self._average[children])
        self._player, self._weight, self._regrets = HERO, 0, self._average
        self._visit(0, self._problem.ranges[RIVAL], is_later=False)
        return np.stack([self._average, self._values])

    def _visit(self, node: int, reach: Floats, *, is_later: bool) -> Floats:
        step = self._decide if node in self._children else self._settle
        self._values[node, : len(reach)] = value = step(node, reach, is_later)
        return value

    def _decide(self, node: int, reach: Floats, is_later: bool) -> Floats:
        children, width = self._children[node], len(reach)
        regrets = self._regrets[children, :width]
        chances = _chances(regrets)
        if self._problem.nodes[node][0] != self._player:
            self._average[children, :width] += self._weight * (reach + TRACE) * chances
            parts = reach * chances
            onward = zip(children, parts * (parts > TINY), strict=True)
            return sum((self._visit(*it, is_later=is_later) for it in onward), np.zeros(width))
        worths = np.array([self._visit(it, reach, is_later=is_later) for it in children])
        value: Floats = (chances * worths).sum(axis=0)
        if self._weight:
            self._regrets[children, :width] = np.maximum(regrets + worths - value, 0)
        return value

    def _settle(self, node: int, reach: Floats, is_later: bool) -> Floats:
        problem = self._problem
        kind, _, stake, toll = problem.nodes[node]
        whole = reach + (self._player == HERO) * problem.habitual[node, : len(reach)]
        if kind == FOLD:
            return np.full(len(reach), (stake if self._player == HERO else -stake) * whole.sum())
        leads = _showdown(whole) if is_later else np.einsum("ij,j", problem.edges, whole)
        value: Floats = stake * leads
        if self._player == HERO and self._weight:
            value -= toll * whole.sum()
        if kind == DEAL:
            adapting, levels = np.einsum("ri,ij->rj", [reach, whole], problem.futures)
            later = self._visit(node + 1, adapting, is_later=True) - stake * _showdown(levels)
            value += np.einsum("ij,j", problem.futures, later)
        return value


def _chances(weights: Floats) -> Floats:
    weights = weights + TINY
    return weights / weights.sum(axis=0)  # type: ignore[no-any-return]


def _showdown(reach: Floats) -> Floats:
    so_far = reach.cumsum()
    return 2 * so_far - reach - so_far[-1]  # type: ignore[no-any-return]
