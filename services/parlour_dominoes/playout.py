"""Quick moves for a playout. Each looks at the mover's own hand alone."""

from random import Random

from parlour_dominoes.bots import domino_merit, height
from parlour_dominoes.cards import PLAYERS, TRICK_ORDER, suit_of
from parlour_dominoes.dominoes import Dominoes
from parlour_dominoes.scoring import TRICK_CONTRACTS
from parlour_dominoes.tricks import Tricks, winning_card


def domino(deal: Dominoes) -> str:
    moves, hand = deal.legal(), deal.hands[deal.actor]
    cards = [move for move in moves if move != "pass"]
    if len(cards) < 2:
        return moves[0]
    return max(cards, key=lambda card: domino_merit(card, hand, deal.spinner, deal.ace_run))


def trick_card(deal: Tricks, rng: Random) -> str:
    """The legal cards of a suit are in order, from low to high."""
    cards, scoring = deal.legal(), TRICK_CONTRACTS[deal.contract]
    if len(cards) == 1:
        return cards[0]
    wants_tricks = scoring.each_trick < 0
    if not deal.trick:
        pick = max if wants_tricks else min
        return pick(rng.choice(cards), rng.choice(cards), key=height)
    best = winning_card(deal.trick)
    if suit_of(cards[0]) != suit_of(best):
        if wants_tricks:
            return min(cards, key=height)
        return max(cards, key=lambda card: scoring.card_points(card) + height(card))
    lower = [card for card in cards if TRICK_ORDER[card] < TRICK_ORDER[best]]
    is_last = len(deal.trick) == PLAYERS - 1
    if wants_tricks:
        return cards[0] if lower == cards else cards[len(lower) if is_last else -1]
    if lower:
        return max(lower, key=lambda card: scoring.card_points(card) + height(card))
    return cards[-1 if is_last else 0]
