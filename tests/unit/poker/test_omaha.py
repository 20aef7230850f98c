"""Omaha's values and equities, on the kernel and without it."""

import math
import random
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from phevaluator import evaluate_omaha_cards

from parlour_poker import (
    best_omaha,
    card_name,
    equity,
    eval5,
    eval_many,
    eval_omaha,
    eval_omaha_many,
    hand_description,
    parse_cards,
)
from parlour_poker.evaluator import _kernel, portable
from parlour_poker.evaluator.spot import read_spot

either = pytest.mark.parametrize("path", [_kernel, portable], ids=["kernel", "portable"])


def by_definition(hole, board):
    return min(
        eval5(two + three) for two in combinations(hole, 2) for three in combinations(board, 3)
    )


@pytest.mark.parametrize(
    ("hole", "board", "description", "five"),
    [
        (
            "Ah Kc Qd Jd",
            "2h 5h 8h 9h 3h",
            "No Pair, Ace, King, Nine, Eight, Five",
            "Ah Kc 9h 8h 5h",
        ),
        ("Ah Kh Qh Jh", "Th 9h 2c", "No Pair, Ace, King, Ten, Nine, Deuce", "Ah Kh Th 9h 2c"),
        ("As Ah Ad Ac", "Ks Kh 2c 7d", "Two Pair, Aces and Kings, Seven", "Ac Ad Kh Ks 7d"),
        ("As Qh 3d 2c", "9s 9h 9d 9c Kd", "Three Nines, Ace, Queen", "9c 9d 9h As Qh"),
        ("Ah 2h Ks Kd 7c", "3h 9h Kh 9s 4c", "Kings Full of Nines", "Kd Kh Ks 9h 9s"),
        ("Ah 2h 6h Kd", "3h 4h 5h", "Six-high Straight Flush", "6h 5h 4h 3h 2h"),
    ],
)
def test_a_hand_is_exactly_two_and_three(hole, board, description, five):
    value, cards = best_omaha(hole, board)
    assert value == eval_omaha(hole, board) == portable.eval_omaha(hole, board)
    assert (hand_description(value), " ".join(map(card_name, cards))) == (description, five)


@pytest.mark.parametrize("held", [4, 5])
@pytest.mark.parametrize("shown", [3, 4, 5])
def test_every_form_gives_the_best_of_all_choices(deal, held, shown):
    cards = deal(3000, 52)
    in_two_suits = cards[cards % 4 < 2].reshape(-1, 26)
    cards = np.vstack([cards[:, :10], in_two_suits[:, :10]])
    holes, boards = cards[:, :held], cards[:, held : held + shown]
    values = eval_omaha_many(holes, boards)
    assert portable.eval_omaha_many(holes, boards) == values
    assert eval_omaha_many(holes[::-3, ::-1], np.asfortranarray(boards)[::-3]) == values[::-3]
    assert list(map(eval_omaha, holes.tolist(), map(bytes, boards))) == values.tolist()
    for hole, board, value in list(zip(holes.tolist(), boards.tolist(), values, strict=True))[::20]:
        assert by_definition(hole, board) == portable.eval_omaha(hole, board) == value


def test_every_board_of_ranks_is_right_with_a_hole_of_each_rank():
    rows = []
    for ranks in combinations_with_replacement(range(13), 5):
        board = [4 * rank + at % 4 for at, rank in enumerate(ranks)]
        deck = [card for card in range(52) if card not in board]
        if len(deck) == 47:
            rows += [deck[at : at + 4] + board for at in range(0, 44, 3)]
    cards = np.array(rows, np.uint8)
    choices = (
        two + three for two in combinations(range(4), 2) for three in combinations(range(4, 9), 3)
    )
    best = np.min([eval_many(cards[:, five].copy()) for five in choices], axis=0)
    assert eval_omaha_many(cards[:, :4], cards[:, 4:]).tolist() == best.tolist()


@pytest.mark.parametrize("hands", [20_000, pytest.param(1_000_000, marks=pytest.mark.long)])
def test_phevaluator_agrees(deal, hands):

    cards = deal(hands, 9)
    theirs = [evaluate_omaha_cards(*row) for row in cards.tolist()]
    assert eval_omaha_many(cards[:, 5:], cards[:, :5]).tolist() == theirs
    assert [eval_omaha(row[5:], row[:5]) for row in cards.tolist()] == theirs


@either
@pytest.mark.parametrize(
    ("hole", "board", "complaint"),
    [
        ("AhKh", "2c3c4c", "4 or 5 hole cards are needed, not 2"),
        (list(range(6)), [7, 8, 9], "4 or 5 hole cards are needed, not 6"),
        ([0, 1, 2, 3], [], "a board of 3 to 5 cards is needed, not 0"),
        ([0, 1, 2, 3], bytes(range(4, 10)), "a board of 3 to 5 cards is needed, not 6"),
        ([0, 1, 2, 3], [3, 4, 5, 6, 7], "the card 2s is repeated"),
        ([0, 1, 2, 2], [4, 5, 6], "the card 2h is repeated"),
        ([0, 1, 2, 52], [4, 5, 6, 7, 8], "unknown card 52"),
        (bytes([0, 1, 255, 254]), [4, 5, 6, 7, 8], "unknown card 255"),
        ([0, 1, 2, 3], [4, 5, -1], "unknown card -1"),
        ("AhKhQdJx", "2c3c4c", "unknown card 'Jx'"),
    ],
)
def test_bad_cards_are_refused_by_name(path, hole, board, complaint):
    with pytest.raises(ValueError, match=complaint):
        path.eval_omaha(hole, board)


@either
def test_a_bad_batch_is_refused_with_its_row_or_its_shape(path, deal):
    cards = deal(3000, 9)
    cards[2500, 8], cards[2600, 0] = cards[2500, 0], 200
    for holes, boards, complaint in [
        (cards[:, :4], cards[:, 4:], "row 2500: the card .. is repeated"),
        (cards[2501:, :4], cards[2501:, 4:7], "row 99: unknown card 200"),
        (cards[:, :3], cards[:, 4:], r"holes have the shape \(N, 4..5\), not \(3000, 3\)"),
        (cards[:, :4], cards[0, 4:], r"boards have the shape \(N, 3..5\), not \(5,\)"),
        (cards[:, :4], cards[1:, 4:], "3,000 and 2,999"),
        (cards[:, :4].astype(np.int64), cards[:, 4:], "use the type uint8"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            path.eval_omaha_many(holes, boards)
    assert len(path.eval_omaha_many(cards[:0, :4], cards[:0, 4:])) == 0


def deals_of(sizes, deck):
    if not sizes:
        yield []
        return
    for cards in combinations(deck, sizes[0]):
        for rest in deals_of(sizes[1:], [card for card in deck if card not in cards]):
            yield [cards, *rest]


@pytest.mark.parametrize(
    ("size", "known", "shown", "left"),
    [
        (4, [True, True], 0, 11),
        (5, [True, True, True], 3, 20),
        (4, [True] * 9, 4, 12),
        (4, [True, True], 5, 3),
        (4, [False, True], 3, 10),
        (5, [True, False], 5, 12),
        (4, [False, True, False], 4, 10),
    ],
)
def test_an_equity_is_what_dealing_every_card_gives(size, known, shown, left):
    deck = random.Random(left).sample(range(52), 52)
    holes = [[deck.pop() for _ in range(size * is_known)] for is_known in known]
    board, dead, deck = deck[:shown], deck[shown + left :], deck[shown : shown + left]
    shares = [0.0] * len(holes)
    for more, *dealt in deals_of([5 - shown, *(size - len(hole) for hole in holes)], deck):
        values = [eval_omaha([*a, *b], [*board, *more]) for a, b in zip(holes, dealt, strict=True)]
        for player, value in enumerate(values):
            shares[player] += (value == min(values)) / values.count(value)
    hands = [hole or "random" for hole in holes]
    exact, sampled = (equity(hands, board, dead, exact=it, samples=20_000) for it in (None, False))
    assert exact.exact
    assert exact.equity == pytest.approx([share / sum(shares) for share in shares])
    for share, error, truth in zip(sampled.equity, sampled.error, exact.equity, strict=True):
        assert abs(share - truth) <= 4 * error + 1e-12 < 0.02
    spot, seed = read_spot(hands, board, dead), (1 << 64) - 5
    assert portable.sample_omaha(spot, seed, 2100) == _kernel.sample_omaha(spot, seed, 2100)
    for part in [(0, spot.deals // 3), (spot.deals // 3, spot.deals)]:
        assert portable.enumerate_omaha(spot, *part) == _kernel.enumerate_omaha(spot, *part)


def test_two_hands_before_the_flop_are_counted_over_every_board():
    """phevaluator gives the same counts, as the long test shows."""
    result = equity(["AhKhQdJd", "AsAc2d3d"])
    counts = [round(fraction * math.comb(44, 5)) for fraction in result.win + result.tie]
    assert (result.exact, counts) == (True, [427_189, 658_819, 0, 0])


@pytest.mark.long
def test_phevaluator_counts_the_same_boards():

    one, other = parse_cards("AhKhQdJd"), parse_cards("AsAc2d3d")
    boards = combinations(set(range(52)).difference(one, other), 5)
    assert (
        sum(
            evaluate_omaha_cards(*board, *one) < evaluate_omaha_cards(*board, *other)
            for board in boards
        )
        == 427_189
    )


def test_a_sample_of_omaha_depends_on_its_seed_and_not_on_the_threads():
    one, same, other = (
        equity(["AhKhQdJd", "random"], samples=100_001, seed=seed, threads=threads)
        for seed, threads in [(5, 1), (5, 3), (6, 3)]
    )
    assert one == same != other
    assert (one.exact, one.samples) == (False, 100_001)


@pytest.mark.parametrize(
    "hand",
    ["ahkhqdjd", "Ah Kh Qd Jd", "[Ah Kh Qd Jd]", "A♥, K♥, Q♦, J♦", "Ah-Kh-Qd-Jd", (50, 46, 41, 37)],
)
def test_a_hand_is_read_as_players_write_it(hand):
    assert equity([hand, "AsAc2d3d"], "Th9h2c") == equity(["AhKhQdJd", "AsAc2d3d"], "Th9h2c")


def test_the_other_hands_say_whether_four_cards_apart_are_a_range():
    assert equity(["Ah Kh Qs Qd", "JJ"], "2c3d7h") == equity(["AhKh,QsQd", "JJ"], "2c3d7h")
    assert equity(["Ah Kh Qd Jd 2c", "random"], "7c8c9c9d9h").equity[0] < 0.2


@pytest.mark.parametrize(
    ("hands", "dead", "complaint"),
    [
        (["AhKhQdJd", "AsAc"], "", "hand 1 has 4 cards, and hand 2 has 2"),
        (["random", "QQ+", "AhKhQdJd"], "", "hand 2 has 2 cards, and hand 3 has 4"),
        (["AhKhQdJd", "AsAc2d3d4d"], "", "hand 1 has 4 cards, and hand 2 has 5"),
        (["Ah Kh Qd Jd", "As Ac 2d 3d"], "", "Omaha, or a range .* AhKhQdJd or AhKh,QdJd"),
        (["Ah Kh Qd Jd", "random"], "", "could be one hand of Omaha"),
        (["AhKhQdJd2c3c", "random"], "", "not 6; or 4 or 5 for Omaha"),
        (["AhKhQdJd", "AsAc2d3x"], "", "unknown card '3x'"),
        (["AhKhQdJd", "AsAc2dJd"], "", "the card Jd is repeated"),
        (["AhKhQdJd2s", *["random"] * 8], "3c4c5c", "3 dead cards leave too few"),
    ],
)
def test_an_impossible_spot_is_refused_with_its_fault(hands, dead, complaint):
    with pytest.raises(ValueError, match=complaint):
        equity(hands, dead=dead)


def test_random_hands_before_the_flop_are_too_many_to_count():
    with pytest.raises(ValueError, match="too wide"):
        equity(["AhKhQdJd", "random"], exact=True)


def test_the_kernel_refuses_a_spot_or_a_part_that_would_take_it_out_of_bounds():
    spot = read_spot(["AhKhQdJd", "random"], "2c3c4c5c6c", "")
    for spoilt in [{"size": 6}, {"board": b"\x40"}, {"dead": spot.board}, {"holes": (b"",) * 10}]:
        with pytest.raises(ValueError, match="impossible"):
            _kernel.sample_omaha(spot._replace(**spoilt), 0, 1)
    for part in [(-1, 1), (2, 1), (0, spot.deals + 1)]:
        with pytest.raises(ValueError, match="cannot be counted"):
            _kernel.enumerate_omaha(spot, *part)
