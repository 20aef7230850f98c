"""The game that this package registers."""

from math import sqrt
from typing import Final

from parlour import Game, ScoreProfile
from parlour.kernel import kernel_search
from parlour_carcassonne.bots.heuristic import heuristic
from parlour_carcassonne.kernel.compiled import CompiledCarcassonne
from parlour_carcassonne.rules import events
from parlour_carcassonne.rules.options import CarcassonneOptions
from parlour_carcassonne.rules.scoring import MORE_THAN_ANY_SCORE
from parlour_carcassonne.rules.state import Carcassonne
from parlour_carcassonne.rules.view import CarcassonneView
from parlour_carcassonne.rules.violations import RULES

CARCASSONNE: Final[Game[CarcassonneOptions]] = Game(
    name="carcassonne",
    engine="carcassonne",
    players=range(2, 6),
    default_players=2,
    options=CarcassonneOptions,
    events=(
        events.TileDrawn,
        events.TileDiscarded,
        events.RegionCompleted,
        events.RegionCounted,
        events.SeatWithdrawn,
        events.GameScored,
    ),
    contracts=RULES,
    start=lambda players, options: Carcassonne.start(players, farmers=options.farmers),
    observe=CarcassonneView.start,
    conceal=events.conceal,
    bots={"heuristic": heuristic, "search": kernel_search(CompiledCarcassonne, budget=10_000)},
    worst_score=lambda _players, _options: 0,
    score_profile=lambda players, _options: ScoreProfile(
        best=MORE_THAN_ANY_SCORE, spread=sqrt(players - 1) / players
    ),
    measure="wins",
    encoding=CompiledCarcassonne,
)
"""The `Game` of Carcassonne."""
