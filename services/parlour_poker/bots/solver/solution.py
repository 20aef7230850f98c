"""Solves the rest of a hand between two ranges, by counterfactual regret minimisation.

In the current round the rival follows the usual habits a fixed part of the time. Otherwise it
answers the hero's strategy as well as it can. So the hero profits from the habits only as far as
that costs little against a rival who knows its strategy.
"""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour_poker.bots.solver import _kernel
from parlour_poker.bots.solver.buckets import BUCKETS, Buckets
from parlour_poker.bots.solver.duel import FOLDING, HERO, RIVAL, Duel, Line
from parlour_poker.bots.solver.habits import habits
from parlour_poker.bots.solver.strengths import Floats, Numbers, summed
from parlour_poker.bots.solver.tree import ROW, Decision, Tree

ANY_HOLE: Final = 0.02
"""Every hole makes a known action at least this often, so that even a bad action is answered."""
RARE: Final = 0.05
"""The hero drops an action whose chance is less than this, as an error of the solver's."""


class Problem(NamedTuple):
    nodes: bytes
    ranges: Floats
    """The weight of each bucket for the hero, and for the rival."""
    habits: Floats
    """For each node and bucket, the fixed part of the chance of the action that leads there."""
    meetings: Floats
    edges: Floats
    futures: Floats


def solve(problem: Problem, iterations: int) -> NDArray[np.float32]:
    """Return two arrays by node and bucket, for the current round: the chance of the action that
    leads to the node, and its value for the actor times the reach of the other player.

    They are averages over the iterations, which is right for each player's first decision.
    """
    nodes, *arrays = problem._replace(edges=problem.edges * problem.meetings)
    ranges, fixed, meetings, edges, futures = (each.astype(np.float32).tobytes() for each in arrays)
    found = _kernel.solve(nodes, ranges, fixed, meetings, edges, futures, iterations)
    return np.frombuffer(found, dtype=np.float32).reshape(2, -1, BUCKETS)


class Strategy(NamedTuple):
    """How a player acts at one decision. The arrays are by action and bucket."""

    actions: list[int]
    chances: Floats
    values: Floats
    """The chips that the actor expects to win in this hand."""
    of: Numbers
    """The bucket of each hole."""

    def likelihoods(self, action: int) -> Floats:
        """Return the chance of the action for each hole."""
        chances: Floats = self.chances[self.actions.index(action), self.of]
        return chances


def strategies(
    duel: Duel, line: Line, buckets: Buckets, ranges: list[Floats], trust: float, iterations: int
) -> dict[int, Strategy]:
    """Return the strategy of the first to act, and that of a hero who acts after it on the line.

    `ranges` are the hero's and the rival's. `trust` is how often the rival follows the habits.
    """
    tree = Tree(duel, line)
    fixed = np.zeros((len(tree.rows) // ROW.size, BUCKETS))
    for decision in tree.decisions.values():
        if decision.duel.actor == RIVAL:
            for child, chances in _habits_at(decision).items():
                fixed[child] = trust * chances[buckets.grades]
        if decision.known is not None:
            fixed[decision.children[decision.known]] += ANY_HOLE
    weights = np.array([summed(buckets.of, each, BUCKETS) for each in ranges])
    problem = Problem(tree.rows, weights, fixed, buckets.meetings, buckets.edges, buckets.futures)
    solved, found = solve(problem, iterations), {}
    for path in ((), line[:1]) if duel.actor == RIVAL else ((),):
        if decision_here := tree.decisions.get(path):
            actor, actions = decision_here.duel.actor, [*decision_here.children]
            chances, values = solved[:, [*decision_here.children.values()]].astype(float)
            reach = (buckets.meetings * weights[1 - actor]).sum(axis=1)
            if actor == HERO:
                chances[chances < RARE] = 0
                chances /= chances.sum(axis=0)
            elif line:
                weights[RIVAL] *= chances[actions.index(line[0])]
            found[actor] = Strategy(actions, chances, values / reach.clip(1e-12), buckets.of)
    return found


def _habits_at(decision: Decision) -> dict[int, Floats]:
    """Return the chance of each child by grade. A habit has one size of raise: the known one."""
    duel, children, known = decision
    high, pot = duel.high, duel.called_pot
    raises = [action for action in children if action > high]
    raised = known if known in raises else min(raises, default=high)
    odds = duel.to_call / (pot - duel.to_call) if FOLDING in children else 0
    fold, call, rise = habits(
        odds, (raised - high) / pot, duel.raises, duel.rivals, is_preflop=duel.is_preflop
    )
    by_action = {FOLDING: fold, raised: rise, high: call}
    return {child: by_action[action] for action, child in children.items() if action in by_action}
