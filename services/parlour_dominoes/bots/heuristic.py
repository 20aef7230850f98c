"""The `heuristic` house bot. It avoids costly tricks, takes good ones, and blocks the others."""

from functools import cache

from parlour import Turn
from parlour_dominoes.rules.cards import (
    DECK,
    HAND,
    NATURAL_ORDER,
    NATURAL_RANKS,
    PLAYERS,
    TRICK_ORDER,
    suit_of,
)
from parlour_dominoes.rules.dominoes import starts_run
from parlour_dominoes.rules.scoring import TRICK_CONTRACTS
from parlour_dominoes.rules.tricks import winning_card
from parlour_dominoes.rules.view import GuillotineView


def heuristic(turn: Turn[GuillotineView]) -> str:
    view, moves = turn.view, turn.moves
    if len(moves) == 1:
        return moves[0]
    if view.contract is None:
        return max(moves, key=lambda contract: _suitability(contract, view.hand))
    if view.contract == "dominoes":
        cards = [move for move in moves if move != "pass"]
        return max(
            cards, key=lambda card: domino_merit(card, view.hand, view.spinner, view.ace_run)
        )
    contract = view.contract
    return min(moves, key=lambda card: _trick_cost(card, contract, view))


def height(card: str) -> float:
    """Return a card's strength in tricks, from 0 for a seven to 1 for an ace."""
    return TRICK_ORDER[card] % HAND / (HAND - 1)


def _suitability(contract: str, hand: list[str]) -> float:
    """Rate a contract. Strong hands suit Parliament, and weak ones those where tricks cost most."""
    strength = sum(map(height, hand)) - HAND / 2
    if contract == "parliament":
        return 2 * strength
    if contract == "dominoes":
        return 0.3
    return -strength * (3 if contract == "guillotine" else 1) - (contract == "guillotine")


def _trick_cost(card: str, contract: str, view: GuillotineView) -> float:
    """The points that a card is expected to cost now, less the worth of being rid of it."""
    scoring = TRICK_CONTRACTS[contract]
    trick = [*view.trick, card]
    unseen = [other for other in DECK if other not in view.played and other not in view.hand]
    to_come = PLAYERS - len(trick)
    average = sum(map(scoring.card_points, unseen)) / max(1, len(unseen))
    stake = scoring.trick_points(trick, HAND + 1 - len(view.hand)) + to_come * average
    rivals = [other for other in unseen if suit_of(other) == suit_of(card)]
    higher = sum(TRICK_ORDER[other] > TRICK_ORDER[card] for other in rivals)
    chance = (winning_card(trick) == card) * (1 - to_come / 4.5) ** higher
    danger = scoring.card_points(card) * 0.4 + (-3 if scoring.each_trick else 3)
    return chance * stake - danger * (0.2 + height(card))


def domino_merit(card: str, hand: list[str], spinner: str | None, ace_run: bool) -> float:
    """Rate a card by how many of one's own cards it frees, and how few of the others'."""
    if spinner is None:
        rank = NATURAL_ORDER[card] % HAND
        return -sum(abs(NATURAL_ORDER[held] % HAND - rank) for held in hand)
    beyond = _cards_beyond(card, spinner)
    own = len(beyond.intersection(hand))
    return 3 * own - (len(beyond) - own) + 2 * (ace_run and starts_run(card, spinner))


@cache
def _cards_beyond(card: str, spinner: str) -> frozenset[str]:
    """Return the cards that cannot be played until this one has been."""
    rank, centre = NATURAL_ORDER[card] % HAND, NATURAL_RANKS.index(spinner)
    return frozenset(
        other
        for other in DECK
        if suit_of(other) == suit_of(card)
        and other != card
        and (rank == centre or (NATURAL_ORDER[other] % HAND - rank) * (rank - centre) > 0)
    )
