"""Carcassonne: the base game, and interfaces to it whose contracts are enforced."""

from parlour_carcassonne.board import Claim
from parlour_carcassonne.events import (
    GameScored,
    RegionCompleted,
    RegionCounted,
    SeatWithdrawn,
    TileDiscarded,
    TileDrawn,
)
from parlour_carcassonne.game import CARCASSONNE
from parlour_carcassonne.tiles import Segment, Tile
from parlour_carcassonne.view import CarcassonneView

__all__ = [
    "CARCASSONNE",
    "CarcassonneView",
    "Claim",
    "GameScored",
    "RegionCompleted",
    "RegionCounted",
    "SeatWithdrawn",
    "Segment",
    "Tile",
    "TileDiscarded",
    "TileDrawn",
]
