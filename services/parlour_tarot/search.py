"""The `search` house bot: it tries its likeliest cards in many deals that fit its view."""

from random import Random
from typing import Final

from parlour import State, Turn, best_move
from parlour_tarot.bots import heuristic
from parlour_tarot.cardplay import ranked_cards
from parlour_tarot.playout import play_open
from parlour_tarot.reckoning import reckon
from parlour_tarot.state import Series
from parlour_tarot.view import TarotView

CANDIDATES: Final = 4
BUDGET: Final = 40_000
"""Cards played in imagination for one decision. A count, so that seeded games repeat."""
OVERHEAD: Final = 30
"""Imagining, copying and scoring a deal cost about as much as this many cards."""


def search(turn: Turn[TarotView]) -> str:
    if len(turn.legal) == 1 or turn.view.step != "tricks":
        return heuristic(turn)
    view = turn.view
    cards = ranked_cards(view, turn.moves)[:CANDIDATES]
    samples = BUDGET // (len(cards) * (sum(view.hand_sizes) + OVERHEAD))

    def worth(state: State, rng: Random) -> float:
        assert isinstance(state, Series)
        assert state.deal is not None, "the last card of a deal is never a choice"
        play_open(state.deal, rng)
        return reckon(state.deal).points[turn.seat]

    return best_move(view, cards, worth, turn.rng, samples)
