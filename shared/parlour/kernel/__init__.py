"""What a game needs in order to have a kernel in C and a `search` house bot.

`parlour.kernel.fitting` makes the weights that `kernel_search` needs.
"""

from parlour.kernel._appraisal import Estimate, Searcher, ranked_estimates
from parlour.kernel._compiled import Compiled, KernelState, include_folder
from parlour.kernel._search import kernel_search

__all__ = [
    "Compiled",
    "Estimate",
    "KernelState",
    "Searcher",
    "include_folder",
    "kernel_search",
    "ranked_estimates",
]
