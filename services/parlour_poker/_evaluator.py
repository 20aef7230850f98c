"""The kernel in C where it was built, and otherwise the same functions in Python."""

try:
    from parlour_poker._kernel import (
        count_symmetries,
        enumerate_deals,
        eval5,
        eval7,
        eval_many,
        sample_deals,
        sweep_boards,
    )
except ModuleNotFoundError:
    from parlour_poker._portable import (
        count_symmetries,
        enumerate_deals,
        eval5,
        eval7,
        eval_many,
        sample_deals,
        sweep_boards,
    )

__all__ = [
    "count_symmetries",
    "enumerate_deals",
    "eval5",
    "eval7",
    "eval_many",
    "sample_deals",
    "sweep_boards",
]
