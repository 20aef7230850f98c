"""Filling in the hidden cards of a deal, in keeping with all that has been seen."""

from contextlib import suppress
from itertools import product
from random import Random
from typing import Final

from parlour import deal_out
from parlour_tarot.rules.cards import PETIT, cards_in, hand_of, sort_cards
from parlour_tarot.rules.counter import Counter
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.variant import PETIT_GUARDS, is_petit_sec

FREE_TRIES: Final = 8
"""After this many deals with a petit sec, it is checked that some deal has none."""


def impute(deal: Deal, counter: Counter, rng: Random) -> Deal:
    """Return a copy in which nothing is hidden, with every deal that fits equally likely.

    Raises `ValueError` if no deal fits.
    """
    tries = 0
    while True:
        if tries == FREE_TRIES and not _can_avoid_petit_sec(deal, counter, rng):
            raise ValueError("every deal that fits has a petit sec")
        whole = _fill(deal, _place_cards(counter, {}, rng))
        if not _has_petit_sec(whole):  # it would have been shown, and the cards dealt again
            return whole
        tries += 1


def packets_as_dealt(whole: Deal) -> list[set[str]]:
    """Return the hands as they were dealt, then the dog. A hidden hand has only its known cards."""
    hands = [set(cards_in(hand) if hand else ()) for hand in whole.hands]
    for trick in (*whole.tricks, whole.trick):
        for seat, card in enumerate(trick.cards, trick.leader):
            hands[seat % len(hands)].add(card)
    dog = set(whole.dog or ())
    if whole.taker is not None:
        hands[whole.taker] = hands[whole.taker].union(whole.discarded) - dog
    return [*hands, dog]


def _has_petit_sec(whole: Deal) -> bool:
    return any(map(is_petit_sec, packets_as_dealt(whole)[:-1]))


def _can_avoid_petit_sec(deal: Deal, counter: Counter, rng: Random) -> bool:
    """Try the Petit in each place, together with each card that could guard it there."""
    for place, guard in product(range(len(counter.sizes)), sort_cards(PETIT_GUARDS)):
        pins = {card: place for card in (PETIT, guard) if counter.may_hold(place, card)}
        with suppress(ValueError):
            if not _has_petit_sec(_fill(deal, _place_cards(counter, pins, rng))):
                return True
    return False


def _place_cards(counter: Counter, pins: dict[str, int], rng: Random) -> list[list[str]]:
    known = [counter.known(place) for place in range(len(counter.sizes))]
    placed = {card for cards in known for card in cards}
    guessed = deal_out(
        (card for card in counter.unplayed if card not in placed),
        [size - len(cards) for size, cards in zip(counter.sizes, known, strict=True)],
        lambda place, card: counter.may_hold(place, card) and pins.get(card, place) == place,
        rng,
    )
    places = [cards + guess for cards, guess in zip(known, guessed, strict=True)]
    if list(map(len, places)) != counter.sizes:
        raise ValueError("a place is known to hold more cards than it has")
    return places


def _fill(deal: Deal, places: list[list[str]]) -> Deal:
    whole = deal.copy()
    whole.hands = [hand_of(cards) for cards in places[:-1]]
    if deal.dog_shown:
        whole.discarded = sort_cards(places[-1])
    else:
        whole.dog = sort_cards(places[-1])
    if whole.step == "tricks":
        whole.find_playable()
    return whole
