"""Hand histories that Parlour does not read are refused as what they are."""

import pytest

from parlour import ParlourError
from parlour_poker.holdem import phh
from parlour_poker.holdem.phh.history import holds_hands

ROOMS = [
    "PokerStars Hand #7:  Hold'em No Limit ($1/$2)\nTable 'A' 6-max Seat #1 is the button",
    "Poker Hand #RC12: Hold'em No Limit ($1/$2)\nSeat 1: ann ($200 in chips)",
    "#Game No : 5\n***** 888poker Hand History for Game 5 *****",
    "Winamax Poker - CashGame - HandId: #1-2-3 - Holdem no limit\n*** PRE-FLOP ***",
    '<?xml version="1.0"?>\n<session sessioncode="1">',
    '{"ohh": {"spec_version": "1.4.6"}}',
]
HAND = """
variant = 'NT'
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 100]
actions = {}
"""
DEALT = "d dh p1 AsKd, d dh p2 QhQc, "
CHECKED = "p1 cc, p2 cc"


@pytest.mark.parametrize("text", ROOMS)
@pytest.mark.parametrize(("name", "encoding"), [("a.txt", "utf-8-sig"), ("a.phh", "utf-16")])
def test_a_card_rooms_file(tmp_path, text, name, encoding):
    (path := tmp_path / name).write_text(text, encoding)
    assert holds_hands(path)
    with pytest.raises(ParlourError, match=r"card room's own format.*convert it"):
        phh.read_histories(path)


def checked(tmp_path, actions):
    (path := tmp_path / "hand.txt").write_text(HAND.format((DEALT + actions).split(", ")))
    assert holds_hands(path)
    return phh.check(*phh.read_histories(path))


@pytest.mark.parametrize(
    "actions",
    [
        "p2 cbr 100, p1 cc, d db Ah2h4c, d db 9c, d db 8c, d db 2s7s3c",
        "p2 cbr 100, p1 cc, d db Ah2h4c, d db 2s7s3c",
        f"p2 cc, p1 cc, d db Ah2h4c, {CHECKED}, d db 9c, p1 cbr 98, p2 cc, d db 8c, d db 2s",
    ],
)
def test_a_board_that_is_run_twice(tmp_path, actions):
    with pytest.raises(ParlourError, match="run more than once"):
        checked(tmp_path, actions)


def test_a_sixth_card_with_nobody_all_in_is_only_a_wrong_deal(tmp_path):
    streets = "".join(f"d db {cards}, {CHECKED}, " for cards in ("Ah2h4c", "9c", "8c"))
    with pytest.raises(ParlourError, match="No more cards"):
        checked(tmp_path, f"p2 cc, p1 cc, {streets}d db 2s")
