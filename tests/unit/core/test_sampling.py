from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlour import deal_out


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


def test_without_constraints_every_deal_is_about_as_likely():
    rng = Random(0)
    deals = (deal_out("abcd", [1, 3], lambda *_: True, rng) for _ in range(4000))
    counts = Counter(hands[0][0] for hands in deals)
    assert all(900 < counts[card] < 1100 for card in "abcd")
