"""Connects a game's Python rules to its kernel, which implements rules.h in C."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Protocol, Self

from parlour.encoding import Encoding, ViewT
from parlour.events import Event
from parlour.game import Options, View


def include_folder() -> str:
    """Return the folder in which a C compiler finds `parlour/kernel/rules.h` and the rest."""
    return str(Path(__file__).parents[2])


@cache
def extension(package: str) -> Any:
    """Return a package's compiled module, or None if it could not be built."""
    try:
        return import_module(f"{package}._kernel")
    except ModuleNotFoundError:
        return None


class KernelState(Protocol):
    """One game inside a kernel. A seed has 64 bits. A refused call raises, and changes nothing."""

    @property
    def actor(self) -> int: ...
    @property
    def has_own_random(self) -> bool:
        """Whether the kernel has a `play_at_random`."""

    def copy(self) -> Self: ...
    def legal(self) -> list[int]: ...
    def scores(self) -> list[float]: ...
    def step(self, action: int, /) -> bool:
        """Take an action, and return whether it completes a move."""

    def follow(self, numbers: list[int], /) -> None:
        """Apply an outcome of chance, or a move that has no action."""

    def settle(self, seed: int, /) -> None:
        """Draw outcomes of chance until a seat is to move, or the game is over."""

    def deal(self, seed: int, /) -> None:
        """Settle chance so that each deal depends only on the game's seed and the deal's number."""

    def step_and_deal(self, action: int, seed: int, /) -> bool:
        """Do `step` and then `deal`, in one call."""

    def nearest_action(self, numbers: list[int], /) -> tuple[int, bool]:
        """Return the action nearest to a move that `follow` takes, and whether it is that move."""

    def history(self) -> int:
        """Return a digest of the moves of this deal that an observation may leave out."""

    def redeal(self, seat: int, seed: int, /) -> None:
        """Deal again everything that the seat cannot see."""

    def observe(self, seat: int, out: Any, /) -> None:
        """Write the seat's observation into an array. It is all zeros unless a seat is to move."""

    def playouts(
        self, count: int, seed: int, seat: int | None = None, /
    ) -> tuple[int, list[float]]:
        """Play `count` copies to the end at random. Return their total moves and total scores.

        If a seat is given, each copy is first redealt for it.
        """

    def save(self) -> bytes: ...
    def restore(self, saved: bytes, /) -> None:
        """Load bytes from `save`. Only their size is checked, so they must be from this game."""


class Compiled(Encoding[ViewT]):
    """An `Encoding` whose game also has a kernel, with the same actions and observations."""

    package: ClassVar[str]
    """The package that holds the C extension `_kernel`, and `weights.bin` for a search."""

    @property
    def is_built(self) -> bool:
        """Whether the kernel was compiled. No state can be made unless it was."""
        return extension("parlour.kernel") is not None and extension(self.package) is not None

    @property
    def action_numbers(self) -> Mapping[str, int]:
        """The number of each action, by its name."""
        return self._numbers

    @abstractmethod
    def start(self) -> KernelState:
        """Return the state before any event."""

    @abstractmethod
    def load(self, view: ViewT, rng: Random) -> KernelState:
        """Return a state that agrees with the view, with hidden cards drawn at random."""

    @abstractmethod
    def follow(self, state: KernelState, event: Event) -> None:
        """Apply an unconcealed outcome of chance or move to the state. Ignore any other event."""

    @classmethod
    def table_of(cls, view: View) -> tuple[int, Options] | None:
        """Return the players and options of a view of this game, or None for any other view.

        Only `envs.state_of` needs it, when it is given a view and not a turn.
        """
        return None

    def new_state(self, numbers: list[int], events: Iterable[Event] = ()) -> KernelState:
        """Make a state from the numbers that the kernel's `start` reads, then follow the events."""
        rules = extension(self.package).RULES
        state: KernelState = extension("parlour.kernel").KernelState(rules, numbers)
        for event in events:
            self.follow(state, event)
        return state
