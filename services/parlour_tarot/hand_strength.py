"""A club player's judgement of a hand: what to bid, call, discard and show."""

from collections.abc import Sequence
from typing import Final

from parlour import Pick
from parlour_tarot.bidding import PASS
from parlour_tarot.cards import (
    EXCUSE,
    KINGS,
    PETIT,
    PLAIN_SUITS,
    POINTS,
    RANK,
    SUIT,
    TRUMPS,
    Hand,
    cards_in,
)

MASTER_TRUMP: Final = 16
THRESHOLDS: Final = {
    (3, False): {"prise": 41, "garde": 44, "garde-sans": 63, "garde-contre": 72},
    (4, False): {"prise": 35, "garde": 38, "garde-sans": 52, "garde-contre": 60},
    (5, False): {"prise": 39, "garde": 41, "garde-sans": 49, "garde-contre": 56},
    (5, True): {"prise": 27, "garde": 30, "garde-sans": 41, "garde-contre": 49},
}
"""The strength that each contract asks for, by the table size and whether there is a call."""


def strength(hand: Hand) -> float:
    """The usual count: oudlers, trumps, honours and shape."""
    trumps, cards = hand[TRUMPS], cards_in(hand)
    total = 2.0 * len(trumps) + 2 * sum(RANK[card] >= MASTER_TRUMP for card in trumps)
    total += 7 * ("21T" in trumps) + 7 * (EXCUSE in cards)
    total += (PETIT in trumps) * min(7, max(0, 2 * len(trumps) - 6))
    for suit in PLAIN_SUITS:
        total += sum(POINTS[card] - 0.5 + (card in KINGS) for card in hand[suit])
        total += 0.5 * max(0, len(hand[suit]) - 4)
    return total


def choose_bid(hand: Hand, bids: Sequence[str], players: int, with_call: bool) -> str:
    thresholds, worth = THRESHOLDS[players, with_call], strength(hand)
    return [bid for bid in bids if bid == PASS or worth >= thresholds[bid]][-1]


def choose_call(hand: Hand, cards: Sequence[str]) -> str:
    """The highest card that is missing, in the suit where one's own honours will help it."""

    def merit(card: str) -> tuple[bool, int, float]:
        suit = hand[SUIT[card]]
        return card not in suit, RANK[card], sum(POINTS[held] for held in suit)

    return max(cards, key=merit)


def choose_discard(hand: Hand, offer: Pick) -> list[str]:
    """Empty the short suits that have no king, and save the honours that would fall."""

    def urgency(card: str) -> float:
        suit = hand[SUIT[card]]
        if SUIT[card] == TRUMPS:
            return -RANK[card]
        if suit[-1] in KINGS:
            return -len(suit) - 2.5 - 0.3 * POINTS[card]
        return -len(suit) + 0.4 * POINTS[card] + 0.3 * max(map(POINTS.__getitem__, suit))

    return sorted(offer.among, key=urgency, reverse=True)[: offer.count]


def choose_handful(offer: Pick) -> list[str]:
    """Keep the Petit hidden if possible, and then the highest trumps."""
    return sorted(offer.among, key=lambda card: card == PETIT)[: offer.count]
