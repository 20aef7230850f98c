"""Counterfactual regret minimisation (CFR+) over a tree, for all buckets at once.

Only a part of the rival's range adapts. The rest keeps its habits, so the hero's strategy gains
from those as far as it can without giving much to a rival who has none.
"""

from typing import Final, NamedTuple

import numpy as np

from parlour.kernel._compiled import extension
from parlour_poker.bots.solver.duel import Row
from parlour_poker.bots.solver.strengths import Floats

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
    nodes, *arrays = problem
    numbers = [np.array(nodes, dtype=_NODE), *(array.astype(np.float32) for array in arrays)]
    found = extension(__package__).solve(*(array.tobytes() for array in numbers), iterations)
    return np.frombuffer(found, dtype=np.float32).reshape(2, len(nodes), -1).astype(float)
