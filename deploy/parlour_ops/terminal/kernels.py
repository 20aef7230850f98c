"""Telling the user that Parlour runs on its slow path."""

from parlour.kernel._appraisal import HOW_TO_GET_KERNELS
from parlour.kernel._compiled import extension
from parlour_ops.terminal.output import print_line


def note_missing_kernels() -> None:
    if extension("parlour.kernel") is None or extension("parlour_poker.evaluator") is None:
        print_line(
            "parlour: the fast kernels are missing, so this runs more slowly. "
            f"{HOW_TO_GET_KERNELS}",
            err=True,
        )
