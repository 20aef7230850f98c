from collections.abc import Sequence
from typing import Any, Self, final

from numpy.typing import NDArray

from parlour.kernel._compiled import KernelState as State

def KernelState(rules: object, numbers: list[int], /) -> State: ...  # noqa: N802 (a class in C)

@final
class KernelBatch:
    """`arrays` are the observations, masks, rewards, dones, actors and actions."""

    def __new__(
        cls,
        start: State,
        size: int,
        threads: int,
        lowest_wins: bool,
        arrays: Sequence[NDArray[Any]],
        /,
    ) -> Self: ...
    def reset(self, seed: int, /) -> bool:
        """Begin every game. Return False if the games keep ending before anyone has a move."""

    def step(self) -> int | None:
        """Take the actions, or return the first row whose action is illegal."""

    def sample(self) -> None:
        """Write random legal actions."""

    def save(self) -> bytes:
        """Return the games and their random generators, without the arrays."""

    def restore(self, saved: bytes, /) -> None:
        """Take the games that `save` gave, in a batch that was made with the same arguments."""

# These need a game with a strategy. `weights` and `gradient` are arrays of 32-bit floats.

def weight_count(state: State, /) -> int: ...
def appraise(
    state: State, weights: object, seed: int, budget: int, include: tuple[int, ...], /
) -> list[tuple[list[int], float, float]]:
    """Return the actions, value and error of each move tried, from what the actor can see."""

def practise(
    state: State, weights: object, seed: int, games: int, of_worth: bool, gradient: object, /
) -> None:
    """Play games on from the state, and add to the gradient of the worth or of the merits."""
