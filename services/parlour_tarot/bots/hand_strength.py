"""Judges a hand as a club player would, to choose what to bid, call, discard and show."""

from collections.abc import Sequence
from typing import Final

from parlour import Pick
from parlour_tarot.rules import cards
from parlour_tarot.rules.bidding import PASS
from parlour_tarot.rules.cards import POINTS, RANK, SUIT, TRUMPS, Hand, cards_in

MASTER_TRUMP: Final = 16
WORTHS: Final = (
    {card: 2.5 + (RANK[card] >= MASTER_TRUMP) for card in cards.CARDS_OF[TRUMPS]}
    | {cards.PETIT: 8.5, "21T": 11.5, cards.EXCUSE: 9}
    | dict.fromkeys(cards.KINGS, 4)
    | dict.fromkeys(cards.QUEENS, 2)
    | dict.fromkeys(cards.KNIGHTS, 1)
    | dict.fromkeys(cards.JACKS, 0.5)
)
THRESHOLDS: Final[dict[tuple[int, bool], dict[str, float]]] = {
    (3, False): {"prise": 39.5, "garde": 44, "garde-sans": 63, "garde-contre": 72},
    (4, False): {"prise": 31.5, "garde": 37, "garde-sans": 52, "garde-contre": 60},
    (5, False): {"prise": 36, "garde": 41, "garde-sans": 49, "garde-contre": 56},
    (5, True): {"prise": 27, "garde": 29, "garde-sans": 39, "garde-contre": 47},
}
"""The strength that each contract asks for, by the table size and whether there is a call."""


def strength(hand: Hand) -> float:
    """A count of oudlers, trumps and honours, with a little for long suits."""
    length = sum(max(0, len(hand[suit]) - 4) for suit in cards.PLAIN_SUITS)
    return sum(WORTHS.get(card, 0) for card in cards_in(hand)) + 0.5 * length


def choose_bid(hand: Hand, bids: Sequence[str], players: int, with_call: bool) -> str:
    thresholds, worth = THRESHOLDS[players, with_call], strength(hand)
    return [bid for bid in bids if bid == PASS or worth >= thresholds[bid]][-1]


def choose_call(hand: Hand, allowed: Sequence[str]) -> str:
    """Call the highest card that is not in hand, in the suit with the most points in hand."""

    def merit(card: str) -> tuple[bool, int, float]:
        suit = hand[SUIT[card]]
        return card not in suit, RANK[card], sum(POINTS[held] for held in suit)

    return max(allowed, key=merit)


def choose_discard(hand: Hand, offer: Pick) -> list[str]:
    """Empty the short suits that have no king, and save the high cards that would be lost."""

    def urgency(card: str) -> float:
        suit = hand[SUIT[card]]
        if SUIT[card] == TRUMPS:
            return -RANK[card]
        if suit[-1] in cards.KINGS:
            return -len(suit) - 2.5 - 0.3 * POINTS[card]
        return -len(suit) + 0.4 * POINTS[card] + 0.3 * max(map(POINTS.__getitem__, suit))

    return sorted(offer.among, key=urgency, reverse=True)[: offer.count]


def choose_handful(offer: Pick) -> list[str]:
    """Keep the Petit hidden if possible, and then the highest trumps."""
    return sorted(offer.among, key=lambda card: card == cards.PETIT)[: offer.count]
