"""Imputed deals replay legally, and look the same from the seat."""

from math import comb
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from parlour import Moved, random_move
from parlour_tarot import (
    DECK,
    BidEvent,
    CallEvent,
    CardEvent,
    DealAllEvent,
    DealEvent,
    Dealt,
    DeclarationEvent,
    DiscardEvent,
    DogEvent,
    DogShown,
    HandfulEvent,
    SetupEvent,
    TarotGame,
)
from parlour_tarot.rules import imputation
from parlour_tarot.rules.bidding import CONTRACTS
from tests.unit.tarot.notation import Table, cards

STACKS = [
    ("", "", ""),
    ("KH KC KD KS 2T-12T", "", "13T 21T 1H"),
    ("QH KH QC KC QD KD QS KS", "2T-8T EXC", ""),
    ("KH KC KD KS", "1T-13T", ""),
]
"""For the taker, the next seat and the dog: forced trumps, low calls and handfuls are rare."""


def as_library_event(event):
    match event:
        case Dealt(_, hands, dog):
            return DealAllEvent.of([*hands, dog])
        case DogShown(dog):
            return DogEvent(dog)
        case Moved(_, move):
            verb, *named = move.split()
            if verb in DECK:
                return CardEvent(verb)
            if verb.endswith("slam"):
                return DeclarationEvent(verb == "slam")
            if verb == "call":
                return CallEvent(*named)
            kind = {"discard": DiscardEvent, "handful": HandfulEvent, "no-handful": HandfulEvent}
            return kind[verb](named) if verb in kind else BidEvent(verb)
    return None


@pytest.mark.long
@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(
    players=st.integers(3, 5),
    stack=st.sampled_from(STACKS),
    contract=st.sampled_from(CONTRACTS),
    seed=st.integers(0, 10**6),
)
def test_an_imputed_deal_replays_legally_and_leaves_the_view_unchanged(
    players, stack, contract, seed
):
    rng, (taker, other, dog) = Random(seed), stack
    spare = [card for card in DECK[:56] if card not in cards(" ".join(stack))]
    hands = [taker, other, " ".join(rng.sample(spare, 10)), "", ""][:players]
    table = Table(*hands, dog=dog)
    if table.state.actor < 0:
        return
    table.take(contract)
    for _ in range(int(90 * rng.random() ** 1.5)):
        if table.state.actor >= 0:
            table.move(random_move(table.state.legal(), rng))
    events = [it for event in table.events if (it := as_library_event(event))]
    whole = TarotGame([SetupEvent(players, players == 5), *events])
    seat = rng.randrange(players)
    seen = whole.copy_as(seat)

    imputed = TarotGame(seen.impute(rng))
    assert isinstance(list(imputed)[1], DealAllEvent)
    assert list(imputed.copy_as(seat)) == list(seen)

    counter, viewed = seen.counter(), table.views[seat].counter
    assert all(counter.places(card) == viewed.places(card) for card in DECK)
    assert all(counter.may_hold(it, card) for it in range(players) for card in whole.hand(it))
    if whole.step == "end":
        assert seen.reckoning == whole.reckoning == table.events[-1].reckoning
        assert list(seen.copy_as(0)) == list(whole.copy_as(0))


@pytest.mark.parametrize("free_tries", [0, imputation.FREE_TRIES])
def test_no_petit_sec_is_imputed_even_where_it_is_likely(monkeypatch, free_tries):
    monkeypatch.setattr(imputation, "FREE_TRIES", free_tries)
    game, rng = TarotGame([SetupEvent(5), DealEvent(0, cards("2T-16T"))]), Random(0)
    for _ in range(50):
        whole = game.impute(rng)
        hands = [whole.hand(seat) for seat in range(5)]
        assert not any(hand[-1] == "1T" for hand in hands)


def test_avoiding_a_petit_sec_favours_no_deal(monkeypatch):
    """Seat 0 lacks the Petit and six guards. With no free tries, every deal takes the slow way."""
    monkeypatch.setattr(imputation, "FREE_TRIES", 0)
    game, rng = TarotGame([SetupEvent(5), DealEvent(0, cards("2T-16T"))]), Random(0)
    guarded = 1 - comb(56, 14) / comb(62, 14)
    expected = 3 / (3 + 60 * guarded)
    wholes = (game.impute(rng) for _ in range(600))
    in_dog = sum(all("1T" not in whole.hand(seat) for seat in range(5)) for whole in wholes)
    assert binomtest(in_dog, 600, expected).pvalue > 0.001
