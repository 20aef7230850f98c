"""Counterfactual regret minimisation (CFR+) over a tree, for all buckets at once.

Only a part of the rival's range adapts, and the rest keeps its habits. The hero's strategy thus
exploits the habits as far as it can without losing much to a rival who has none.
"""

from typing import Final, NamedTuple

import numpy as np

from parlour_poker.bots.solver import _kernel
from parlour_poker.bots.solver.duel import Row
from parlour_poker.bots.solver.strengths import Floats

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
