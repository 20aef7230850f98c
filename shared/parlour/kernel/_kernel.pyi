from collections.abc import Sequence
from typing import Any, Self, final

from numpy.typing import NDArray

from parlour.kernel._compiled import KernelState as State

def KernelState(rules: object, numbers: list[int], /) -> State: ...  # noqa: N802 (a class in C)

@final
class KernelBatch:
    """batch.h describes it. `arrays` are the observations, masks, rewards, dones, actors and
    actions. `starts` has a state for each turn of the seats, from `first_turn` up.
    """

    def __new__(
        cls,
        starts: tuple[State, ...],
        first_turn: int,
        size: int,
        threads: int,
        arrays: Sequence[NDArray[Any]],
        roles: tuple[int, ...],
        weights: object,
        reward_unit: float,
        skips_forced: bool,
        is_endless: bool,
    ) -> Self: ...
    def reset(self, seed: int, /) -> int | None:
        """Begin every game. Return `STUCK` if the games keep ending before a learner has a move."""

    def step(self, role: int, /) -> int | None:
        """Take the role's actions. Return `STUCK`, or the first row whose action is illegal."""

    def value_actions(self, budget: int, values: object, /) -> None:
        """Write the search's value of each action, in a row for each game."""

    def moves(self) -> int:
        """Count the moves that all seats have made since the reset."""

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

def value_actions(state: State, weights: object, seed: int, budget: int, values: object, /) -> None:
    """Write how many points each action is behind the move that the search would make."""

def practise(
    state: State, weights: object, seed: int, games: int, of_worth: bool, gradient: object, /
) -> None:
    """Play games on from the state, and add to the gradient of the worth or of the merits."""
