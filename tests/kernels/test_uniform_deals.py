"""Under constraints, `imagine` and a kernel's redeal give every possible deal equally often."""

from collections import Counter
from itertools import chain, combinations, count, product
from random import Random

import pytest
from scipy.stats import chisquare

from parlour_dominoes.rules.cards import DECK as SMALL_DECK
from parlour_tarot.rules.cards import cards_in
from parlour_tarot.rules.variant import is_petit_sec
from tests.kernels.test_chance import hands
from tests.support.games.kernels import Pair

SAMPLES_A_DEAL = 12


def every_deal(cards, sizes, may_hold, place=0):
    if place == len(sizes):
        yield ()
        return
    for hand in combinations([card for card in cards if may_hold(place, card)], sizes[place]):
        rest = [card for card in cards if card not in hand]
        if all(any(may_hold(later, card) for later in range(place, len(sizes))) for card in rest):
            for others in every_deal(rest, sizes, may_hold, place + 1):
                yield frozenset(hand), *others


def possible_tarot_hands(view):
    counter = view.counter
    dealt = [set() for _ in range(view.players)]
    for trick in filter(None, (*view.tricks, view.trick)):
        for seat, card in enumerate(trick.cards, trick.leader):
            dealt[seat % view.players].add(card)

    def as_dealt(deal, seat):
        if seat == view.taker and view.dog:
            return (dealt[seat] | deal[seat] | deal[-1]) - set(view.dog)
        return dealt[seat] | deal[seat]

    return [
        deal[:-1]
        for deal in every_deal(counter.unplayed, counter.sizes, counter.may_hold)
        if not any(is_petit_sec(as_dealt(deal, seat)) for seat in range(view.players))
    ]


def possible_guillotine_hands(view):
    def may_hold(seat, card):
        return (card in view.hand) == (seat == view.seat) and card not in view.lacks[seat]

    unplayed = [card for card in SMALL_DECK if card not in view.played]
    return list(every_deal(unplayed, view.hand_sizes, may_hold))


def late_positions(name, players, cards_left):
    """Yield games in which the actor can imagine some tens of deals, with those deals."""
    for seed in count():
        pair = Pair(name, players, **({"deals": 1, "taker": 0} if name == "tarot" else {}))
        for _ in pair.play(Random(seed)):
            view = pair.python.view(pair.python.actor)
            if sum(view.hand_sizes) == cards_left:
                enumerate_deals = (
                    possible_tarot_hands if name == "tarot" else possible_guillotine_hands
                )
                if 20 <= len(deals := enumerate_deals(view)) <= 150:
                    yield pair, view, deals
                break


def imagined(pair, view, seed):
    held = view.imagine(Random(seed)).deal.hands
    return map(cards_in, held) if pair.task.game.name == "tarot" else held


def redealt(pair, view, seed):
    state = pair.kernel.copy()
    state.redeal(view.seat, seed)
    return hands(pair, state)


@pytest.mark.parametrize("draw", [imagined, redealt])
@pytest.mark.parametrize(
    ("name", "players", "cards_left"),
    [("tarot", 3, 5), ("tarot", 4, 6), ("tarot", 5, 7), ("guillotine", 4, 11), ("dominoes", 4, 11)],
)
def test_the_deals_are_those_of_an_enumeration_and_equally_likely(draw, name, players, cards_left):
    positions, seen, expected = late_positions(name, players, cards_left), [], []
    for _ in range(6):
        pair, view, deals = next(positions)
        seeds = range(SAMPLES_A_DEAL * len(deals))
        counts = Counter(tuple(map(frozenset, draw(pair, view, seed))) for seed in seeds)
        assert set(counts) <= set(deals)
        seen += [counts[deal] for deal in deals]
        expected += [SAMPLES_A_DEAL] * len(deals)
        # A bias in where one card goes shows sooner than a bias among whole deals.
        for seat, card in product(range(players), set().union(*chain(*deals))):
            share = sum(card in deal[seat] for deal in deals) / len(deals)
            drawn = sum(times for deal, times in counts.items() if card in deal[seat]) / len(seeds)
            assert abs(drawn - share) <= 4.5 * (share * (1 - share) / len(seeds)) ** 0.5
    assert chisquare(seen, expected, ddof=5).pvalue > 0.001
