"""Telling the user that Parlour runs on its slow path."""

from parlour._appraisal import HOW_TO_GET_KERNELS
from parlour._compiled import extension
from parlour_ops.output import print_line


def note_missing_kernels() -> None:
    if extension("parlour") is None or extension("parlour_poker") is None:
        print_line(
            "parlour: the fast kernels are missing, so this runs more slowly. "
            f"{HOW_TO_GET_KERNELS}",
            err=True,
        )
