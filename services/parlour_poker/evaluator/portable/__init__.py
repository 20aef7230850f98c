"""The kernel's functions in Python and NumPy. The C files in ../src explain the methods.

They draw the same random numbers and add floats in the same order, so the answers agree to the
last bit. NumPy is slow to import and a game needs only single hands, so the rest is loaded late.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from importlib import import_module

from parlour_poker.evaluator.portable.evaluate import eval5, eval7, eval_omaha  # noqa: F401
from parlour_poker.evaluator.portable.symmetries import count_symmetries  # noqa: F401


def eval_many(hands: object, /, size: int = 0) -> array[int]:
    """The value of each row of an (N, 5..7) buffer of bytes, as an array('H').

    A flat buffer needs the `size` of a hand.
    """
    from parlour_poker.evaluator.portable.arrays import evaluate_batch

    return evaluate_batch(hands, size)


def eval_omaha_many(holes: object, boards: object, /) -> array[int]:
    """The value of each row of an (N, 4..5) and an (N, 3..5) buffer of bytes, as an array('H')."""
    from parlour_poker.evaluator.portable.omaha import evaluate_batch

    return evaluate_batch(holes, boards)


def _imported_late(module: str, function: str) -> Callable[..., list[float]]:
    return lambda *arguments: getattr(import_module(f"{__name__}.{module}"), function)(*arguments)


enumerate_deals = _imported_late("deals", "count_outcomes")
sweep_boards = _imported_late("sweep", "count_outcomes")
sample_deals = _imported_late("sample", "count_outcomes")
enumerate_omaha = _imported_late("omaha", "count_outcomes")
sample_omaha = _imported_late("omaha", "sample_outcomes")
