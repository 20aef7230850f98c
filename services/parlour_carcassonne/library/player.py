"""What a player implements."""

# ruff: noqa: B027 (a player need not listen)

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import parlour
from parlour_carcassonne.library.adapter import Adapter
from parlour_carcassonne.library.graph import Follower
from parlour_carcassonne.library.turn import Turn
from parlour_carcassonne.rules.tiles import Tile
from parlour_carcassonne.rules.view import CarcassonneView


class Player(ABC):
    """An `Administrator` registers an instance. A file that defines one subclass is a bot."""

    @abstractmethod
    def take_turn(self, turn: Turn) -> None:
        """Place the tile, and perhaps a follower."""

    def score_and_token(self, score: int, followers: int) -> None:
        """A region was completed, and `followers` of this player's followers came back from it.

        The score is 0 if another player had more.
        """

    def placed_tile(self, tile: Tile) -> None:
        """Another player placed a tile."""

    def placed_follower(self, tile: Tile, follower: Follower, position: str) -> None:
        """Another player placed a follower."""

    def inform(self, message: str) -> None:
        """A tile was discarded, a player was eliminated, or the game is over."""

    def play(self, turn: parlour.Turn[CarcassonneView]) -> str:
        """Answer the referee, as a bot does. Do not override this method or `game_over`."""
        return self.__adapter.play(turn)

    def game_over(self, result: parlour.Result[CarcassonneView]) -> None:
        self.__adapter.game_over(result)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.__adapter.stop()

    @cached_property
    def __adapter(self) -> Adapter:
        return Adapter(self)
