"""Carcassonne: the base game, and interfaces to it whose contracts are enforced."""

from parlour.turn import RefereeFault
from parlour_carcassonne.administrator import Administrator
from parlour_carcassonne.board import Claim
from parlour_carcassonne.checks import Violation
from parlour_carcassonne.events import (
    GameScored,
    RegionCompleted,
    RegionCounted,
    SeatWithdrawn,
    TileDiscarded,
    TileDrawn,
)
from parlour_carcassonne.game import CARCASSONNE
from parlour_carcassonne.graph import CompletedRegion, Follower, Graph
from parlour_carcassonne.player import Player
from parlour_carcassonne.tiles import Segment, Tile
from parlour_carcassonne.turn import Turn
from parlour_carcassonne.view import CarcassonneView

__all__ = [
    "CARCASSONNE",
    "Administrator",
    "CarcassonneView",
    "Claim",
    "CompletedRegion",
    "Follower",
    "GameScored",
    "Graph",
    "Player",
    "RefereeFault",
    "RegionCompleted",
    "RegionCounted",
    "SeatWithdrawn",
    "Segment",
    "Tile",
    "TileDiscarded",
    "TileDrawn",
    "Turn",
    "Violation",
]
