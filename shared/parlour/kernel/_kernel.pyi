from collections.abc import Sequence
from typing import Any, Self, final

from numpy.typing import NDArray

# A seed is a whole number of 64 bits. What is refused raises, and changes nothing.

@final
class KernelState:
    def __new__(cls, rules: object, numbers: list[int], /) -> Self: ...
    @property
    def actor(self) -> int: ...
    def copy(self) -> Self: ...
    def legal(self) -> list[int]: ...
    def step(self, action: int, /) -> bool:
        """Whether the action completes a move."""

    def follow(self, numbers: list[int], /) -> None:
        """Apply an outcome of chance, or a move that no action stands for."""

    def settle(self, seed: int, /) -> None:
        """Draw outcomes of chance until a seat is to move, or the game is over."""

    def scores(self) -> list[float]: ...
    def redeal(self, seat: int, seed: int, /) -> None:
        """Deal anew all that the seat cannot see."""

    def observe(self, seat: int, out: NDArray[Any], /) -> None:
        """All zeros unless a seat is to move."""

    def playouts(self, count: int, seed: int, /) -> tuple[int, list[float]]:
        """Play copies to the end at random. Returns the sums of their moves and of their scores."""

    def save(self) -> bytes: ...
    def restore(self, saved: bytes, /) -> None:
        """Take the state that `save` gave. Only its size is checked, so it must be this game's."""

@final
class KernelBatch:
    """`arrays` are the observations, masks, rewards, dones, actors and actions."""

    def __new__(
        cls,
        start: KernelState,
        size: int,
        threads: int,
        lowest_wins: bool,
        arrays: Sequence[NDArray[Any]],
        /,
    ) -> Self: ...
    def reset(self, seed: int, /) -> bool:
        """False if the games end before anyone has a move."""

    def step(self) -> int | None:
        """Take the actions, or return the first row whose action is illegal."""

    def sample(self) -> None:
        """Write random legal actions."""

    def save(self) -> bytes:
        """The games and their generators, without the arrays."""

    def restore(self, saved: bytes, /) -> None:
        """Take the games that `save` gave, in a batch that was made with the same arguments."""

# These need a game with a strategy. `weights` and `gradient` are arrays of 32-bit floats.

def weight_count(state: KernelState, /) -> int: ...
def appraise(
    state: KernelState, weights: object, seed: int, budget: int, include: tuple[int, ...], /
) -> list[tuple[list[int], float, float]]:
    """The actions, value and error of each move tried. It reads only what the actor can see."""

def practise(
    state: KernelState, weights: object, seed: int, games: int, of_worth: bool, gradient: object, /
) -> None:
    """Play games on from the state, and add to the gradient of the worth or of the merits."""
