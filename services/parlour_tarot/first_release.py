"""The `search-1` house bot: it tries its likeliest cards in many deals that fit its view."""

from random import Random
from typing import Final

from parlour import State, Turn, best_move
from parlour._appraisal import Estimate, including, sampled_estimates, unjudged
from parlour_tarot.bots import heuristic
from parlour_tarot.cardplay import ranked_cards
from parlour_tarot.deal import Deal
from parlour_tarot.playout import play_open
from parlour_tarot.reckoning import reckon
from parlour_tarot.scoring import SIGNS
from parlour_tarot.state import Series
from parlour_tarot.view import TarotView

CANDIDATES: Final = 4
BUDGET: Final = 14_000
"""Cards played in imagination for one decision. A count, so that seeded games repeat."""
OVERHEAD: Final = 30
"""Imagining, copying and scoring a deal cost about as much as this many cards."""
TRUST: Final = 1.5
"""The points by which a card must beat the heuristic's, since a few samples are mostly luck."""


def search(turn: Turn[TarotView], *, budget: int = BUDGET) -> str:
    if len(turn.legal) == 1 or turn.view.step != "tricks":
        return heuristic(turn)
    view = turn.view
    cards = ranked_cards(view, turn.moves)[:CANDIDATES]

    def worth(state: State, rng: Random) -> float:
        deal = _deal(state)
        is_favourite = deal.player_of(cards[0]) is not None
        play_open(deal, rng)
        bill = reckon(deal).bill
        return SIGNS[deal.sides()[turn.seat]] * bill.unit / bill.multiplier + TRUST * is_favourite

    return best_move(view, cards, worth, turn.rng, _samples(view, cards, budget))


def appraise(turn: Turn[TarotView], budget: int, include: str | None) -> list[Estimate]:
    view = turn.view
    if len(turn.legal) == 1 or view.step != "tricks":
        return unjudged(heuristic(turn), include)
    cards = including(ranked_cards(view, turn.moves)[:CANDIDATES], include)

    def worth(state: State, rng: Random) -> float:
        play_open(deal := _deal(state), rng)
        return reckon(deal).points[turn.seat]

    return sampled_estimates(view, cards, worth, turn.rng, _samples(view, cards, budget))


def _samples(view: TarotView, cards: list[str], budget: int) -> int:
    return max(1, budget // (len(cards) * (sum(view.hand_sizes) + OVERHEAD)))


def _deal(state: State) -> Deal:
    assert isinstance(state, Series)
    assert state.deal is not None, "the last card of a deal is never a choice"
    return state.deal
