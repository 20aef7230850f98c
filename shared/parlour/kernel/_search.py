"""The appraisal of kernel/src/search.c, with the weights that a game's package holds."""

import struct
import zlib
from array import array
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Final

from parlour.kernel._appraisal import Estimate
from parlour.kernel._compiled import Compiled, extension
from parlour.turn import Turn

WEIGHTS: Final = "weights.bin"
STEPS: Final = 32
"""A weight is stored as a whole number of such parts of one, in two bytes. The file is deflated."""


def packed(weights: Sequence[float]) -> bytes:
    return zlib.compress(
        struct.pack(f"<{len(weights)}h", *(round(it * STEPS) for it in weights)), 9
    )


@cache
def weights_of(package: str) -> "array[float]":
    data = zlib.decompress(files(package).joinpath(WEIGHTS).read_bytes())
    return array("f", (steps / STEPS for (steps,) in struct.iter_unpack("<h", data)))


def kernel_estimates(
    encoding: Compiled[Any], turn: Turn[Any], budget: int, include: str | None
) -> list[Estimate]:
    """The state is made from the view, so the search has nothing else to go by."""
    view, legal = turn.view, turn.legal
    wanted = () if include is None else tuple(encoding.actions_of(view, legal, include))
    state, weights = encoding.load(view, turn.rng), weights_of(encoding.package)
    found = extension("parlour.kernel").appraise(
        state, weights, turn.rng.getrandbits(64), budget, wanted
    )

    def text(actions: list[int]) -> str:
        move = include if {*actions} == {*wanted} else encoding.move(view, legal, actions)
        assert move is not None
        return move

    return [Estimate(text(actions), value, error) for actions, value, error in found]
