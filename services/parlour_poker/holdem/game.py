"""The game that this package registers."""

from typing import Final

from parlour import Game
from parlour_poker.holdem.bots import heuristic
from parlour_poker.holdem.events import (
    BetReturned,
    BoardDealt,
    Dealt,
    HandEnded,
    Mucked,
    PotWon,
    Ranked,
    Showed,
    conceal,
    conceal_after_end,
)
from parlour_poker.holdem.options import HoldemOptions
from parlour_poker.holdem.search import search
from parlour_poker.holdem.state import Table
from parlour_poker.holdem.view import HoldemView
from parlour_poker.holdem.violations import RULES

HOLDEM: Final[Game[HoldemOptions]] = Game(
    name="holdem",
    engine="holdem",
    players=range(2, 10),
    default_players=6,
    options=HoldemOptions,
    events=(Dealt, BoardDealt, BetReturned, Showed, Mucked, Ranked, PotWon, HandEnded),
    contracts=RULES,
    start=Table.start,
    observe=HoldemView.start,
    conceal=conceal,
    conceal_after_end=conceal_after_end,
    bots={"heuristic": heuristic, "search": search},
    substitute=None,
    worst_score=lambda players, options: (
        -max(options.stacks(players)) * (1 if options.carry else options.hands)
    ),
)
"""The `Game` of no-limit hold'em."""
