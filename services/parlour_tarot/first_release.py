"""The house bots `heuristic-1` and `search-1`, whose play must never change.

The one differs from `heuristic` only in its bids. The other tries its likeliest cards in many deals
that fit its view, which is also what `search` does with no kernel.
"""

from random import Random
from typing import Final

from parlour import State, Turn, best_move
from parlour._appraisal import Estimate, including, sampled_estimates, unjudged
from parlour_tarot import bots
from parlour_tarot.bidding import PASS
from parlour_tarot.cardplay import ranked_cards
from parlour_tarot.cards import (
    EXCUSE,
    KINGS,
    PETIT,
    PLAIN_SUITS,
    POINTS,
    RANK,
    TRUMPS,
    Hand,
    cards_in,
    hand_of,
)
from parlour_tarot.deal import Deal
from parlour_tarot.hand_strength import MASTER_TRUMP
from parlour_tarot.playout import play_open
from parlour_tarot.reckoning import reckon
from parlour_tarot.scoring import SIGNS
from parlour_tarot.state import Series
from parlour_tarot.view import TarotView

THRESHOLDS: Final = {
    (3, False): {"prise": 41, "garde": 44, "garde-sans": 63, "garde-contre": 72},
    (4, False): {"prise": 35, "garde": 38, "garde-sans": 52, "garde-contre": 60},
    (5, False): {"prise": 39, "garde": 41, "garde-sans": 49, "garde-contre": 56},
    (5, True): {"prise": 27, "garde": 30, "garde-sans": 41, "garde-contre": 49},
}
CANDIDATES: Final = 4
BUDGET: Final = 14_000
"""Cards played in imagination for one decision. A count, so that seeded games repeat."""
OVERHEAD: Final = 30
"""Imagining, copying and scoring a deal cost about as much as this many cards."""
TRUST: Final = 1.5
"""The points by which a card must beat the heuristic's, since a few samples are mostly luck."""


def heuristic(turn: Turn[TarotView]) -> str:
    view = turn.view
    if view.step != "bids":
        return bots.heuristic(turn)
    thresholds, worth = THRESHOLDS[view.players, view.with_call], _strength(hand_of(view.hand))
    return [bid for bid in turn.moves if bid == PASS or worth >= thresholds[bid]][-1]


def _strength(hand: Hand) -> float:
    trumps, cards = hand[TRUMPS], cards_in(hand)
    total = 2.0 * len(trumps) + 2 * sum(RANK[card] >= MASTER_TRUMP for card in trumps)
    total += 7 * ("21T" in trumps) + 7 * (EXCUSE in cards)
    total += (PETIT in trumps) * min(7, max(0, 2 * len(trumps) - 6))
    for suit in PLAIN_SUITS:
        total += sum(POINTS[card] - 0.5 + (card in KINGS) for card in hand[suit])
        total += 0.5 * max(0, len(hand[suit]) - 4)
    return total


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
        return unjudged(bots.heuristic(turn), include)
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
