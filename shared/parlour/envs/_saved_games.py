"""A kernel's games as bytes, for copying and pickling an environment."""

from __future__ import annotations

import sys
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Self

from parlour.errors import ErrorCode, ParlourError
from parlour.kernel import Compiled, KernelState
from parlour.kernel._appraisal import HOW_TO_GET_KERNELS

if TYPE_CHECKING:
    from parlour.kernel._kernel import KernelBatch


class SavedGames:
    """A pickle that holds one is refused as it loads, if a kernel here would misread the bytes."""

    data: bytes

    def __new__(cls, layout: str, data: bytes) -> Self:
        if layout != _layout():
            fault = f"this environment was saved by {layout}, and {_layout()} cannot load it"
            raise ParlourError(ErrorCode.BAD_OPTION, fault)
        saved = super().__new__(cls)
        saved.data = data
        return saved

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (_layout(), self.data)

    @classmethod
    def of(cls, games: KernelState | KernelBatch) -> Self:
        return cls(_layout(), games.save())

    def bytes_for(self, kernel: Compiled[Any]) -> bytes:
        """Return the data, unless the kernel is missing."""
        if not kernel.is_built:
            fault = "this environment was saved on the fast kernels, which are missing."
            raise ParlourError(ErrorCode.MISSING_PROGRAM, f"{fault} {HOW_TO_GET_KERNELS}")
        return self.data

    def state_for(self, kernel: Compiled[Any]) -> KernelState:
        data, state = self.bytes_for(kernel), kernel.start()
        state.restore(data)
        return state


@cache
def _layout() -> str:
    """Name the release and the byte order, which decide how a state is laid out in memory."""
    return f"Parlour {version('parlour')} ({sys.byteorder}-endian)"
