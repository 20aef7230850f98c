import random
from itertools import combinations

import numpy as np
import pytest

from parlour_poker import best5, card_name, eval5, eval7, hand_description, hand_info, parse_cards


def names(cards):
    return " ".join(map(card_name, cards))


def test_a_card_is_four_times_its_rank_and_its_suit():
    assert parse_cards("2c 2d 2h 2s 3c As") == [0, 1, 2, 3, 4, 51]
    assert parse_cards(names(range(52))) == list(range(52))


@pytest.mark.parametrize(
    "written",
    [
        "Ks 4h Td Kc 4s",
        "ks4htdkc4s",
        "KS,4H, 10D ,KC,4S",
        "K♠ 4♥ 10♦ K♣ 4♠",
        "K♠\ufe0f4♡10♢K♧4♤",
        "\tKs-4h-Td/Kc;4s\r\n",
        "['Ks', '4h', 'Td', 'Kc', '4s']",
        ["Ks 4h", "10d", 44, "4s"],
        (47, 10, 33, 44, 11),
        bytes([47, 10, 33, 44, 11]),
        np.array([47, 10, 33, 44, 11]),
    ],
)
def test_cards_are_read_as_people_write_them(written):
    assert parse_cards(written) == [47, 10, 33, 44, 11]
    assert eval5(written) == 2691


@pytest.mark.parametrize("evaluate", [eval7, best5, hand_info, hand_description])
@pytest.mark.parametrize(
    ("cards", "complaint"),
    [
        ("As 8s Ac Kd Ks 8s 3s", "the card 8s is repeated"),
        ([0, 1, 2, 3, 4, 5, 5], "the card 3d is repeated"),
        ("As 8s Ac Kd", "cards are needed, not 4"),
        ([], "cards are needed, not 0"),
        ("As 8s Ac Kd Ks 1s 3s", "unknown card '1s'"),
        ("As8sAcKxKs7s3s", "unknown card 'Kx' in 'As8s"),
        ("As 8s Ac Kd Ks 7s 3", "unknown card '3'"),
        ("As \x1b[2J", r"unknown card '\\x1b'"),
        *(([0, 1, 2, 3, 4, 5, n], f"unknown card {n}:") for n in (52, -1, 262, 2**30, 2**64 + 6)),
        pytest.param(" " * 1001, "at most 1000 characters", id="long"),
    ],
)
def test_a_bad_hand_is_refused_with_its_fault(evaluate, cards, complaint):
    with pytest.raises(ValueError, match=complaint):
        evaluate(cards)


def test_too_many_cards_are_refused_and_so_is_what_is_no_card():
    with pytest.raises(ValueError, match="5 cards are needed, not 6"):
        eval5([0, 1, 2, 3, 4, 5])
    with pytest.raises(TypeError, match="float"):
        eval5([0, 1, 2, 3, 4.0])


@pytest.mark.parametrize(
    ("cards", "shown", "description"),
    [
        ("Th Jh Qh Kh Ah 9h", "Ah Kh Qh Jh Th", "Royal Flush"),
        ("Ad 2d 3d 4d 5d 6s", "5d 4d 3d 2d Ad", "Five-high Straight Flush"),
        ("2c 6s 6h 6d 6c", "6c 6d 6h 6s 2c", "Four Sixes, Deuce"),
        ("3c 3d 3h 6s 6h 6d", "6d 6h 6s 3c 3d", "Sixes Full of Treys"),
        ("2s 3s 9s Js As Ah", "As Js 9s 3s 2s", "Flush, Ace, Jack, Nine, Trey, Deuce"),
        ("Ac 2d 3h 4s 5c Kd", "5c 4s 3h 2d Ac", "Five-high Straight"),
        ("9c Jd 6s 6c 6h 2d", "6c 6h 6s Jd 9c", "Three Sixes, Jack, Nine"),
        ("2c 2d 6s 6c Kh Kd", "Kd Kh 6c 6s 2c", "Two Pair, Kings and Sixes, Deuce"),
        ("3c 8d Ks 2h 2c", "2c 2h Ks 8d 3c", "Pair of Deuces, King, Eight, Trey"),
        ("2c 3c 4c 5c 7d", "7d 5c 4c 3c 2c", "No Pair, Seven, Five, Four, Trey, Deuce"),
    ],
)
def test_a_hand_is_shown_by_significance_and_named(cards, shown, description):
    info = hand_info(cards)
    assert names(info.cards) == shown
    for hand in (info, info.value, cards, best5(cards)):
        assert hand_description(hand) == description


def test_the_specifications_example_with_or_without_its_value():
    expected = (288, 3, 2, (2, 11), tuple(parse_cards("4d 4h 4s Kc Ks")))
    for value in (None, -1, 288):
        assert hand_info("Ks 4h 4d Kc 4s", value) == expected


def test_a_wrong_value_is_refused():
    with pytest.raises(ValueError, match="is 288, not 287"):
        hand_info("Ks 4h 4d Kc 4s", 287)
    with pytest.raises(ValueError, match="unknown value 0"):
        hand_description(0)


def test_the_best_five_of_many_cards_are_the_best_of_every_choice():
    luck = random.Random(1)
    for size in [10] * 1500 + list(range(11, 19)) * 10:
        cards = luck.sample(range(52), size)
        best = best5(cards)
        assert best.value == eval5(best.cards) == min(map(eval5, combinations(cards, 5)))
        assert set(best.cards) <= set(cards)
    assert best5(range(52)).value == 1
