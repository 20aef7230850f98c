from random import Random

import pytest

from parlour import IllegalMove, Moved, play_out
from parlour_dominoes import GUILLOTINE, DealScored, Dealt
from parlour_dominoes.rules.cards import sort_hand
from parlour_dominoes.rules.scoring import CONTRACTS, TRICK_CONTRACTS
from parlour_dominoes.rules.tricks import Tricks, winning_card


def points(contract, *tricks, number=2):
    return sum(TRICK_CONTRACTS[contract].trick_points(it.split(), number) for it in tricks)


def deal(contract, *hands):
    return Tricks(contract, [hand.split() for hand in hands], 0)


def test_the_ten_beats_the_king_and_another_suit_never_wins():
    assert winning_card(["KC", "10C", "AD", "7C"]) == "10C"
    assert winning_card(["10C", "AC", "KC", "7C"]) == "AC"


def test_items_add_up_in_guillotine():
    assert points("guillotine", "QS AS 7S KH", number=1) == 40
    assert points("guillotine", "7C 8C 9C JC", number=8) == 5
    assert points("guillotine", "7C 8C 9C JC", number=7) == 0


def test_the_king_of_hearts_is_worth_having_except_in_royalty_and_guillotine():
    assert points("queens", "QC QD KH 7C") == 10
    assert points("parliament", "7C 8C 9C KH", "7D 8D 9D JD", "7S 8S 9S JS") == -25
    assert points("spades", "7S 8S KH 7C") == 0
    assert points("royalty", "KH QS QH KS") == 30


def test_a_player_who_can_follow_suit_must():
    tricks = deal("parliament", "7C 7D", "8C AS", "8D 9D", "9C JC")
    tricks.play("7C")
    with pytest.raises(IllegalMove, match="clubs") as refusal:
        tricks.play("AS")
    assert refusal.value.code == "must-follow-suit"
    tricks.play("8C")
    assert tricks.legal() == ["8D", "9D"]


def test_the_winner_leads_next():
    tricks = deal("parliament", "KC 7D", "10C 8D", "AD 9D", "7C JD")
    for card in ["KC", "10C", "AD", "7C"]:
        tricks.play(card)
    assert (tricks.actor, tricks.points) == (1, [0, -5, 0, 0])


def test_a_deal_stops_only_when_every_scoring_card_is_taken():
    assert not deal("spades", "7S", "8S", "KH", "7C").is_over
    assert not deal("queens", "7C", "8C", "KH", "9C").is_over
    assert deal("royalty", "7C", "QH", "KS", "9C").is_over
    assert not deal("parliament", "7C", "8C", "9C", "JC").is_over
    assert not deal("guillotine", "7C", "8C", "9C", "JC").is_over


def test_the_ten_sorts_below_the_jack_only_in_dominoes():
    hand = ["AH", "10H", "JH", "KH", "9H"]
    assert sort_hand(hand, "dominoes") == ["9H", "10H", "JH", "KH", "AH"]
    assert sort_hand(hand, "queens") == ["9H", "JH", "KH", "10H", "AH"]


@pytest.mark.parametrize("seed", range(20))
def test_each_dealer_picks_each_contract_once_and_every_deal_has_its_sum(seed):
    sums = dict(zip(CONTRACTS, [-50, 30, 30, 30, -40, 100], strict=True))
    series = GUILLOTINE.new()
    events = play_out(series, Random(seed))
    picks = [it for it in events if isinstance(it, Moved) and it.move in CONTRACTS]
    scored = [sum(it.points) for it in events if isinstance(it, DealScored)]
    assert [it.dealer for it in events if isinstance(it, Dealt)] == [0, 1, 2, 3] * 6
    assert [pick.seat for pick in picks] == [0, 1, 2, 3] * 6
    assert len(set(picks)) == 24
    assert scored == [sums[pick.move] for pick in picks]
    assert sum(series.scores()) == 400
