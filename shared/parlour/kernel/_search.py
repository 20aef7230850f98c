"""The house bot that runs src/search.c, with the weights that a game's package holds."""

import pkgutil
import struct
import zlib
from array import array
from collections.abc import Sequence
from functools import cache, partial
from mmap import mmap
from typing import Any, Final

from parlour.kernel._appraisal import Estimate, Searcher
from parlour.kernel._compiled import Compiled, extension
from parlour.turn import Turn

WEIGHTS: Final = "weights.bin"
SCALE: Final = 64
"""A weight is multiplied by this and rounded, to fit in two bytes. The file is then compressed."""


def packed(weights: Sequence[float]) -> bytes:
    scaled = [round(weight * SCALE) for weight in weights]
    return zlib.compress(struct.pack(f"<{len(scaled)}h", *scaled), 9)


def aligned_floats(count: int) -> "memoryview[float]":
    """Return zeros that begin at the start of a page, where vector instructions read fastest."""
    return memoryview(mmap(-1, 4 * count)).cast("f")


@cache
def weights_of(package: str) -> "memoryview[float]":
    data = zlib.decompress(pkgutil.get_data(package, WEIGHTS) or b"")
    weights = aligned_floats(len(data) // 2)
    weights[:] = array("f", [each / SCALE for each in struct.unpack(f"<{len(weights)}h", data)])
    return weights


class KernelSearcher(Searcher):
    """A search that runs wholly in the kernel, so that a batch can play it too."""


def kernel_search(compiled: type[Compiled[Any]], budget: int) -> Searcher:
    """Make the `search` house bot of a game whose kernel has a `Strategy`, as in strategy.h.

    `budget` is the usual work for one decision, in the units of the strategy's `cost`.
    """
    kernels = "parlour.kernel", compiled.package
    return KernelSearcher(partial(_appraise, compiled), budget, kernels)


def _appraise(compiled: Any, turn: Turn[Any], budget: int, include: str | None) -> list[Estimate]:
    """The state is made from the seat's view, so the search cannot use hidden cards."""
    view, legal = turn.view, turn.legal
    encoding: Compiled[Any] = compiled(turn.players, turn.options)
    wanted = () if include is None else tuple(encoding.actions_of(view, legal, include))
    state, weights = encoding.load(view, turn.rng), weights_of(encoding.package)
    seed = turn.rng.getrandbits(64)
    found = extension("parlour.kernel").appraise(state, weights, seed, budget, wanted)

    def text(actions: list[int]) -> str:
        move = include if {*actions} == {*wanted} else encoding.move(view, legal, actions)
        assert move is not None
        return move

    return [Estimate(text(actions), value, error) for actions, value, error in found]
