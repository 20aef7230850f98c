import math
import random
import statistics
from itertools import combinations, product

import pytest

from parlour_poker import equity, eval7, parse_cards, parse_range
from parlour_poker.evaluator import _kernel
from parlour_poker.evaluator.spot import read_spot

TIGHT = "77+,ATs+,KTs+,QJs,AJo+,KQo"
LOOSE = "22+,A2s+,K9s+,Q9s+,J9s+,T8s+,97s+,87s,76s,65s,ATo+,KJo+"


def dealt_out(hands, board, dead):
    """Equity by the definition: every deal, every board, one hand at a time."""
    board, shares = parse_cards(board), [0.0] * len(hands)
    ranges = [parse_range(it) if isinstance(it, str) else {tuple(it): 1} for it in hands]
    for deal in product(*ranges):
        known = [card for hole in deal for card in hole] + board + parse_cards(dead)
        if len(set(known)) < len(known):
            continue
        weight = math.prod(weights[hole] for weights, hole in zip(ranges, deal, strict=True))
        for more in combinations(set(range(52)).difference(known), 5 - len(board)):
            values = [eval7([*hole, *board, *more]) for hole in deal]
            winners = [player for player, value in enumerate(values) if value == min(values)]
            for player in winners:
                shares[player] += weight / len(winners)
    return [share / sum(shares) for share in shares]


@pytest.mark.parametrize(
    ("hands", "board", "first"),
    [
        (["AhKh", "QsQd"], "", 0.462145),
        (["AhKh", "QsQd", "7c6c"], "", 0.377943),
        (["AhKh", "random"], "", 0.670446),
        (["QQ+", "TT+"], "", 0.650483),
        ([TIGHT, LOOSE], "", 0.570737),
        ([TIGHT, LOOSE], "Kc7d2h", 0.615056),
    ],
)
def test_exact_equities_are_those_of_ompeval(hands, board, first):
    result = equity(hands, board)
    assert (result.exact, result.samples, set(result.error)) == (True, 0, {0})
    assert round(result.equity[0], 6) == first
    assert sum(result.equity) == pytest.approx(1)


def test_wins_and_ties_are_counted_to_the_board():
    result = equity(["AhKh", "QsQd"])
    counts = [round(fraction * math.comb(48, 5)) for fraction in result.win + result.tie]
    assert counts == [787_966, 917_606, 6732, 6732]


def test_a_straight_on_the_board_is_split():
    result = equity(["2c2d", "KhKs", "3c3d"], "5c 6d 7h 8s 9c")
    assert result.equity == pytest.approx([1 / 3] * 3)
    assert (result.win, result.tie) == ((0, 0, 0), (1, 1, 1))


@pytest.mark.parametrize("players", range(2, 10))
@pytest.mark.parametrize("shown", [0, 3, 4, 5])
def test_known_hands_get_what_dealing_every_board_gives(players, shown):
    luck = random.Random(f"{players} {shown}")
    for favour in (0, 0.7):  # spades come early, for flushes
        deck = sorted(range(52), key=lambda card: luck.random() - favour * (card % 4 == 3))
        live, dead = deck[: 2 * players + 15], deck[2 * players + 15 :]
        luck.shuffle(live)
        hands = [(live.pop(), live.pop()) for _ in range(players)]
        board = live[:shown]
        assert equity(hands, board, dead).equity == pytest.approx(dealt_out(hands, board, dead))


WEIGHTED = [
    (["AA:0.1, AKs, KK:0.7", "AK:0.3, KK, 76s"], "Kc 7d 2h 5h", ""),
    (["AA, AhKh:0.2", "AKs, AA:0.5", "KK+, 54s:0.01"], "Qh 7h 2h 3h", ""),
    (["AKs", "AQs, KQs:0.5"], "7c 7d 7h", "7s"),
    (["AKs", "AQs, KQs:0.5"], "7c 7d 7h", "2c 2d 2h"),
    (["AsKs", "AA, KK:0.25", "JJ"], "Ts 9s 8s 2s 2d", "Jc"),
]


@pytest.mark.parametrize("spot", WEIGHTED)
def test_ranges_that_share_cards_keep_their_weights(spot):
    expected = dealt_out(*spot)
    assert equity(*spot).equity == pytest.approx(expected)
    sampled = equity(*spot, exact=False, samples=100_000)
    for share, error, truth in zip(sampled.equity, sampled.error, expected, strict=True):
        assert abs(share - truth) <= 4 * error < 0.02


@pytest.mark.parametrize("board", ["Kc7c2c", "Kc7d2h7s", "AcKcQcJcTc"])
def test_the_two_exact_methods_agree_however_the_work_is_divided(board):
    spot = read_spot([f"{TIGHT},AK:0.3", f"{LOOSE},22+:0.9"], board, "3d")
    whole = _kernel.sweep_boards(spot, 0, 1)
    for method in (_kernel.sweep_boards, _kernel.enumerate_deals):
        parts = [method(spot, part, 7) for part in range(7)]
        assert [sum(column) for column in zip(*parts, strict=True)] == pytest.approx(whole)


def test_the_stated_error_is_the_spread_between_seeds():
    hands = ["AA:0.05, AK, KK", "AA, KK:0.2, QQ", "AK, QQ+"]
    runs = [equity(hands, exact=False, samples=2000, seed=seed) for seed in range(200)]
    shares = [run.equity[0] for run in runs]
    assert statistics.stdev(shares) == pytest.approx(runs[0].error[0], rel=0.15)
    assert statistics.mean(shares) == pytest.approx(equity(hands).equity[0], abs=0.003)


def test_a_sample_depends_on_its_seed_and_not_on_the_threads():
    one, same, other = (
        equity(["random"] * 3, samples=100_001, seed=seed, threads=threads)
        for seed, threads in [(5, 1), (5, 3), (6, 3)]
    )
    assert one == same != other
    assert (one.exact, one.samples) == (False, 100_001)


def test_nine_players_can_share_a_range_with_barely_enough_cards():
    result = equity(["TT+"] * 9, samples=20_000)
    assert result.equity == pytest.approx([1 / 9] * 9, abs=0.015)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"hands": ["AA"]}, "2 to 9 hands are needed, not 1"),
        ({"hands": ["random"] * 10}, "2 to 9 hands are needed, not 10"),
        ({"hands": "AA KK"}, "as a list"),
        ({"hands": ["AhKh", "AhQd"]}, "the card Ah is repeated"),
        ({"hands": [[1, 2, 3], "AA"]}, "2 cards are needed, not 3"),
        ({"hands": ["AA"] * 3}, "no deal"),
        ({"hands": ["AA"] * 3, "exact": False, "samples": 100}, "no deal"),
        ({"hands": ["random"] * 3, "exact": True}, "too wide"),
        ({"board": "Ah 2c 3c"}, "the card Ah is repeated"),
        ({"board": "2c 3c"}, "0, 3, 4 or 5 cards, not 2"),
        ({"board": "2c 3c 4c", "dead": "4c"}, "the card 4c is repeated"),
        ({"dead": "Qc Qd Qh"}, "nothing is left of hand 2 without Qc Qd Qh"),
        ({"dead": range(44)}, "44 dead cards leave too few"),
        ({"samples": 0}, "samples are 1 to"),
        ({"threads": 0}, "at least 1 thread"),
    ],
)
def test_an_impossible_spot_is_refused_with_its_fault(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        equity(**{"hands": ["AhKh", "QQ"], **arguments})
