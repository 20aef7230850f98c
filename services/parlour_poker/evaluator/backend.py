"""The kernel in C where it was built, and otherwise the same functions in Python."""

try:
    from parlour_poker.evaluator._kernel import (
        count_symmetries,
        enumerate_deals,
        enumerate_omaha,
        eval5,
        eval7,
        eval_many,
        eval_omaha,
        eval_omaha_many,
        sample_deals,
        sample_omaha,
        sweep_boards,
    )
except ModuleNotFoundError:
    from parlour_poker.evaluator.portable import (
        count_symmetries,
        enumerate_deals,
        enumerate_omaha,
        eval5,
        eval7,
        eval_many,
        eval_omaha,
        eval_omaha_many,
        sample_deals,
        sample_omaha,
        sweep_boards,
    )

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
