"""Carcassonne: the base game, and interfaces to it whose contracts are enforced."""

from parlour.turn import RefereeFault
from parlour_carcassonne.game import CARCASSONNE
from parlour_carcassonne.library.administrator import Administrator
from parlour_carcassonne.library.checks import Violation
from parlour_carcassonne.library.graph import CompletedRegion, Follower, Graph
from parlour_carcassonne.library.player import Player
from parlour_carcassonne.library.turn import Turn
from parlour_carcassonne.rules.board import Claim
from parlour_carcassonne.rules.events import (
    GameScored,
    RegionCompleted,
    RegionCounted,
    SeatWithdrawn,
    TileDiscarded,
    TileDrawn,
)
from parlour_carcassonne.rules.tiles import Segment, Tile
from parlour_carcassonne.rules.view import CarcassonneView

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
