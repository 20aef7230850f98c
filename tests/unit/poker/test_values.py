"""Every hand there is, against the published counts."""

from itertools import combinations

import numpy as np
import pytest

from parlour_poker import eval5, eval7, eval_many

GROUP_STARTS = [1, 11, 167, 323, 1600, 1610, 2468, 3326, 6186]


@pytest.fixture(scope="module")
def fives():
    """All sets of five cards, in an order that puts those of the lowest N cards first."""
    hands = np.arange(52, dtype=np.uint8)[:, None]
    for _ in range(4):
        lower = (hands[hands[:, -1] < top] for top in range(52))
        hands = np.vstack([np.insert(it, it.shape[1], top, 1) for top, it in enumerate(lower)])
    return hands


def count_values(fives, size):
    counts = np.zeros(7463, np.int64)
    hands = np.empty((len(fives), size), np.uint8)
    hands[:, :5] = fives
    highest = np.ascontiguousarray(fives[:, -1])
    for more in combinations(range(5, 52), size - 5):
        rows = np.searchsorted(highest, np.uint8(min(more, default=52)))
        for column, card in enumerate(more, start=5):
            hands[:rows, column] = card
        counts += np.bincount(eval_many(hands[:rows]), minlength=7463)
    return counts


def by_group(counts):
    return np.add.reduceat(counts, GROUP_STARTS).tolist()


def test_all_hands_of_five_cards_give_the_published_counts(fives, each_path):
    counts = count_values(fives, 5)
    assert by_group(counts) == [40, 624, 3744, 5108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540]
    assert np.count_nonzero(counts) == 7462


def test_all_hands_of_six_cards_give_the_published_counts(fives, each_path):
    counts = count_values(fives, 6)
    assert by_group(counts)[:5] == [1844, 14_664, 165_984, 205_792, 361_620]
    assert by_group(counts)[5:] == [732_160, 2_532_816, 9_730_740, 6_612_900]
    assert np.count_nonzero(counts) == 6075


def test_all_hands_of_seven_cards_give_the_published_counts_and_sum(fives, each_path):
    counts = count_values(fives, 7)
    assert by_group(counts)[:5] == [41_584, 224_848, 3_473_184, 4_047_644, 6_180_020]
    assert by_group(counts)[5:] == [6_461_620, 31_433_400, 58_627_800, 23_294_460]
    assert np.count_nonzero(counts) == 4824
    assert counts @ np.arange(7463) == 547_965_983_972


def test_seven_cards_are_worth_their_best_five(deal):
    for hand in deal(3000, 7).tolist():
        assert eval7(hand) == min(map(eval5, combinations(hand, 5)))
