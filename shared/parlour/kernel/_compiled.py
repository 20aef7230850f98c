"""The way from a game's Python rules to its kernel. kernel/rules.h is the kernels' interface."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from parlour.encoding import Encoding, ViewT
from parlour.events import Event
from parlour.moves import Legal

if TYPE_CHECKING:
    from parlour.kernel._kernel import KernelState


@cache
def extension(package: str) -> Any:
    """A package's compiled module, or None if Parlour was installed without a compiler."""
    try:
        return import_module(f"{package}._kernel")
    except ModuleNotFoundError:
        return None


class Compiled(Encoding[ViewT]):
    """An encoding that a kernel shares. The other methods need `is_built`."""

    package: ClassVar[str]
    """The one that holds the kernel."""

    @property
    def is_built(self) -> bool:
        return extension("parlour.kernel") is not None and extension(self.package) is not None

    @abstractmethod
    def start(self) -> KernelState:
        """The state before any event."""

    @abstractmethod
    def load(self, view: ViewT, rng: Random) -> KernelState:
        """A state that agrees with a view, as `imagine` gives. `redeal` then gives others."""

    @abstractmethod
    def follow(self, state: KernelState, event: Event) -> None:
        """Apply an outcome of chance or a move, with nothing concealed. Pass over a consequence."""

    def actions_of(self, view: ViewT, legal: Sequence[Legal], move: str) -> list[int]:
        """Those that make a legal move. Override it if a move may take several."""
        return [it for it in self.legal(view, legal, []) if self.move(view, legal, [it]) == move]

    def _replay(self, numbers: list[int], events: Iterable[Event] = ()) -> KernelState:
        state: KernelState = extension("parlour.kernel").KernelState(
            extension(self.package).RULES, numbers
        )
        for event in events:
            self.follow(state, event)
        return state
