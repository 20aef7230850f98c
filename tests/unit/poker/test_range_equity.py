"""The equity of each hand of a range, the grid, and the order behind a top share."""

import pytest

from parlour_poker import equity, equity_by_hand, parse_range
from parlour_poker.evaluator.grid import GRID, cell_of, equities_by_cell
from parlour_poker.evaluator.ranges import HAND_ORDER
from tests.support.shell import ROOT

SPOTS = [
    (["QQ+, AKs:0.5", "AA:0.2, JTs"], "", 0),
    (["JJ+, AQs", "AK:0.3, KK, 76s, 7h7s"], "Kc 7d 2d", 1),
    (["AsKs", "AA, KK:0.25, 98", "JJ"], "Ts 9s 8s 2s", 1),
]


@pytest.mark.parametrize(("hands", "board", "player"), SPOTS)
def test_each_hand_has_its_own_equity_and_together_they_have_the_ranges(hands, board, player):
    found = equity_by_hand(hands, board, player=player)
    for combo, hand in found.items():
        alone = equity([*hands[:player], combo, *hands[player + 1 :]], board)
        assert hand[:4] == pytest.approx([column[player] for column in alone[:4]])
        assert hand.exact
    whole = sum(hand.equity * hand.frequency for hand in found.values())
    assert whole == pytest.approx(equity(hands, board).equity[player])


@pytest.mark.parametrize(("hands", "board", "player"), SPOTS)
def test_samples_come_within_their_error_on_any_threads(hands, board, player):
    exact = equity_by_hand(hands, board, player=player)
    sampled, again = (
        equity_by_hand(hands, board, player=player, exact=False, samples=100_000, threads=threads)
        for threads in (1, 3)
    )
    assert sampled == again
    assert sampled.keys() == exact.keys()
    for combo, hand in sampled.items():
        assert abs(hand.equity - exact[combo].equity) <= 4 * hand.error + 1e-12 < 0.04
        assert hand.frequency == pytest.approx(exact[combo].frequency, rel=0.05)
        assert not hand.exact


def test_a_hand_that_the_others_leave_no_room_for_is_left_out():
    assert set(map(cell_of, equity_by_hand(["KK+", "AA", "AA"], "2c3d7h"))) == {"KK"}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"hands": ["AhKhQdJd", "random"]}, "only a range of hold'em"),
        ({"hands": ["AA"] * 3}, "no deal"),
        ({"hands": ["random"] * 3, "exact": True}, "too wide"),
        ({"player": 2}, "the players are 0 to 1"),
        ({"samples": 0}, "samples are 1 to"),
    ],
)
def test_what_cannot_be_worked_out_is_refused(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        equity_by_hand(**{"hands": ["AK", "QQ"], **arguments})


def test_the_grid_has_aces_first_and_suited_hands_above_the_pairs():
    assert [row[:2] for row in GRID[:2]] == [["AA", "AKs"], ["AKo", "KK"]]
    assert (GRID[0][12], GRID[12][11], GRID[12][12]) == ("A2s", "32o", "22")
    for name in HAND_ORDER:
        assert set(map(cell_of, parse_range(name))) == {name}
    assert sorted(HAND_ORDER) == sorted(name for row in GRID for name in row)


def test_the_manual_states_the_order():
    assert " ".join(HAND_ORDER) in " ".join(
        (ROOT / "docs/reference/ranges.md").read_text("utf-8").split()
    )


@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_order_is_by_equity_against_a_random_hand():
    cells = equities_by_cell(equity_by_hand(["random", "random"], exact=True))
    assert sorted(cells, key=cells.get, reverse=True) == HAND_ORDER
