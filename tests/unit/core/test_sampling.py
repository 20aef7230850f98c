from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from parlour import deal_out, sampling


@given(st.lists(st.sets(st.integers(0, 2)), min_size=6, max_size=6), st.integers())
def test_a_deal_is_found_exactly_when_one_exists(allowed, seed):
    sizes = [1, 2, 3]

    def deal():
        return deal_out(range(6), sizes, lambda hand, card: hand in allowed[card], Random(seed))

    if any([owners.count(hand) for hand in range(3)] == sizes for owners in product(*allowed)):
        hands = deal()
        assert [len(hand) for hand in hands] == sizes
        assert sorted(card for hand in hands for card in hand) == list(range(6))
        assert all(seat in allowed[card] for seat, hand in enumerate(hands) for card in hand)
    else:
        with pytest.raises(ValueError, match="no deal"):
            deal()


@pytest.mark.parametrize("seed", range(8))
def test_under_constraints_every_possible_deal_is_equally_likely(seed):
    rng, sizes, possible = Random(seed), [1, 2, 0, 2, 3], []
    while not 10 < len(possible) < 200:
        classes = [rng.sample(range(5), rng.randint(2, 5)) for _ in range(4)]
        allowed = [rng.choice(classes) for _ in range(sum(sizes))]
        possible = [
            owners for owners in product(*allowed) if list(map(owners.count, range(5))) == sizes
        ]
    counts = Counter()
    for _ in range(40 * len(possible)):
        hands = deal_out(range(8), sizes, lambda hand, card: hand in allowed[card], rng)
        owners = {card: owner for owner, hand in enumerate(hands) for card in hand}
        counts[tuple(owners[card] for card in range(8))] += 1
    assert set(counts) == set(possible)
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_hand_comes_in_a_random_order():
    rng = Random(0)
    deals = [
        deal_out("abc", [2, 1], lambda hand, card: card != "a" or not hand, rng) for _ in range(99)
    ]
    assert {"".join(hands[0]) for hands in deals} == {"ab", "ba", "ac", "ca"}


def test_a_large_table_is_dealt_if_few_of_its_cards_are_constrained():
    hands = deal_out(range(2000), [100] * 20, lambda hand, card: card > 30 or hand > 1, Random(0))
    assert sorted(card for hand in hands for card in hand) == list(range(2000))
    assert min(hands[0] + hands[1]) > 30


def test_what_is_too_much_to_count_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="more than 500 cards"):
        deal_out(range(1200), [600, 600], lambda hand, card: card % 2 == hand, Random(0))
    monkeypatch.setattr(sampling, "MAX_PARTIAL_DEALS", 100)
    with pytest.raises(ValueError, match="too many partial deals"):
        deal_out(range(36), [6] * 6, lambda hand, card: card % 6 != hand, Random(0))


def test_without_constraints_every_deal_is_about_as_likely():
    rng = Random(0)
    deals = (deal_out("abcd", [1, 3], lambda *_: True, rng) for _ in range(4000))
    counts = Counter(hands[0][0] for hands in deals)
    assert all(900 < counts[card] < 1100 for card in "abcd")
