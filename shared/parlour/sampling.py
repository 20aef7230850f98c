"""Guessing at hidden cards, and playing a guess out."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import TypeVar

from parlour.events import Event
from parlour.game import CHANCE, OVER, State
from parlour.moves import random_move

CardT = TypeVar("CardT")


def deal_out(
    cards: Iterable[CardT],
    sizes: Sequence[int],
    may_hold: Callable[[int, CardT], bool],
    rng: Random,
) -> list[list[CardT]]:
    """Deal `cards` at random into hands of `sizes`, each card to a hand that may hold it.

    A deal is found whenever one exists, else `ValueError` is raised. It is uniform when there
    are no constraints, and only roughly so when there are.
    """
    hands: list[list[CardT]] = [[] for _ in sizes]
    holders = {
        card: [hand for hand, size in enumerate(sizes) if size and may_hold(hand, card)]
        for card in cards
    }

    def place(card: CardT, tried: set[int]) -> bool:
        room = [hand for hand in holders[card] for _ in range(sizes[hand] - len(hands[hand]))]
        if room:
            hands[rng.choice(room)].append(card)
            return True
        # Every hand that may hold the card is full: move one of their cards elsewhere.
        for hand in holders[card]:
            if hand not in tried:
                tried.add(hand)
                for index, other in enumerate(hands[hand]):
                    if place(other, tried):
                        hands[hand][index] = card
                        return True
        return False

    order = list(holders)
    rng.shuffle(order)
    order.sort(key=lambda card: len(holders[card]))
    if len(order) != sum(sizes) or not all(place(card, set()) for card in order):
        raise ValueError("no deal meets these constraints")
    return hands


def play_out(
    state: State,
    rng: Random,
    *,
    policy: Callable[[State, Random], str] | None = None,
    until: Callable[[State], bool] | None = None,
) -> list[Event]:
    """Play `state` to its end, or `until` that holds of it, and return the events.

    `policy` makes every seat's moves, which are otherwise random.
    """
    events: list[Event] = []
    while state.actor != OVER and not (until and until(state)):
        if state.actor == CHANCE:
            events += state.resolve(state.draw(lambda _: rng))
        else:
            events += state.play(policy(state, rng) if policy else random_move(state.legal(), rng))
    return events
