"""The kernel's functions in Python and NumPy. The C files in kernel/ explain the methods.

They draw the same random numbers and add floats in the same order, so the answers agree to the
last bit. NumPy is slow to import and a game needs only single hands, so the rest is loaded late.
"""

from __future__ import annotations

from array import array

from parlour_poker.evaluator.portable.evaluate import eval5, eval7, eval_omaha
from parlour_poker.evaluator.portable.symmetries import count_symmetries
from parlour_poker.evaluator.spot import OmahaSpot, Spot

__all__ = [
    "count_symmetries",
    "enumerate_deals",
    "enumerate_omaha",
    "eval5",
    "eval7",
    "eval_many",
    "eval_omaha",
    "eval_omaha_many",
    "sample_deals",
    "sample_omaha",
    "sweep_boards",
]


def eval_many(hands: object, /, size: int = 0) -> array[int]:
    """The value of each row of an (N, 5..7) buffer of bytes, as an array('H').

    A flat buffer needs the `size` of a hand.
    """
    from parlour_poker.evaluator.portable.batch import evaluate_batch

    return evaluate_batch(hands, size)


def eval_omaha_many(holes: object, boards: object, /) -> array[int]:
    """The value of each row of an (N, 4..5) and an (N, 3..5) buffer of bytes, as an array('H')."""
    from parlour_poker.evaluator.portable.omaha import evaluate_batch

    return evaluate_batch(holes, boards)


def enumerate_deals(spot: Spot, part: int, parts: int, /) -> list[float]:
    from parlour_poker.evaluator.portable.deals import count_outcomes

    return count_outcomes(spot, part, parts)


def sweep_boards(spot: Spot, part: int, parts: int, /) -> list[float]:
    from parlour_poker.evaluator.portable.sweep import count_outcomes

    return count_outcomes(spot, part, parts)


def sample_deals(spot: Spot, seed: int, samples: int, /) -> list[float]:
    from parlour_poker.evaluator.portable.sample import count_outcomes

    return count_outcomes(spot, seed, samples)


def enumerate_omaha(spot: OmahaSpot, first: int, end: int, /) -> list[float]:
    from parlour_poker.evaluator.portable.omaha import count_outcomes

    return count_outcomes(spot, first, end)


def sample_omaha(spot: OmahaSpot, seed: int, samples: int, /) -> list[float]:
    from parlour_poker.evaluator.portable.omaha import sample_outcomes

    return sample_outcomes(spot, seed, samples)
