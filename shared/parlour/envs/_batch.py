"""Many games, stepped in one call."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour.envs._games import Games
from parlour.envs._plan import Opponents, Plan, Player, read_opponents
from parlour.envs._task import Task


class Batch:
    """`size` games in which the caller plays some or all seats. A game that ends is begun again.

    With `opponents`, the caller plays seat 0. An opponent is a house bot's name or a batched
    policy. Give one for all the other seats, or a list from seat 1, with None for any more that the
    caller plays. With `skip_forced`, the caller is asked only when it has a choice.

    The arrays have a row for each game, and are written in place: copy what you keep. A seed gives
    the same games with any number of threads. `options` are the game's, its encoding's, and
    `dealer`.
    """

    def __init__(
        self,
        game: str,
        size: int,
        *,
        players: int | None = None,
        opponents: Opponents = None,
        skip_forced: bool = False,
        seed: int | None = None,
        threads: int = 1,
        **options: object,
    ) -> None:
        task = Task.read(game, players, options)
        seats: list[Player | None] = [None] * task.players
        if opponents is not None:
            seats[1:] = read_opponents(task, opponents, takes_any_bot=False, takes_learners=True)
        games = self._games = Games(Plan(task, seats, bool(skip_forced)), size, threads)
        task.warn_of_slow_path(games.plan.missing_kernel())
        self.encoding = task.encoding
        """The game's `Encoding`, which names the actions and the fields."""
        self.observations = games.arrays.observations
        """What the seat to move knows."""
        self.masks = games.arrays.masks
        """Whether each action is legal."""
        self.rewards = games.arrays.rewards
        """What each seat has gained since the row's last step. Where points are bad, they lose."""
        self.dones = games.arrays.dones
        """Whether the last step ended a game. If so, the observation is from the next game."""
        self.actors = games.arrays.actors
        """The seat to move."""
        self.is_compiled = games.is_compiled
        """False on the slow path, which uses one thread."""
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Begin every game afresh."""
        self._games.reset(seed)

    def step(self, actions: ArrayLike) -> None:
        """Take one action in each game, and let the opponents move. An illegal one stops all."""
        self._games.step(actions)

    def sample(self) -> NDArray[np.int64]:
        """A random legal action for each game."""
        self._games.rows.sample()
        return self._games.arrays.actions.copy()
