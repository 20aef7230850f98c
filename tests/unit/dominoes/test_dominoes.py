from random import Random

import msgspec
import pytest

from parlour import IllegalMove, Moved, play_out
from parlour_dominoes import DOMINOES, GUILLOTINE, Dealt, WentOut
from parlour_dominoes.rules.cards import DECK
from parlour_dominoes.rules.dominoes import Dominoes, fits

BY_SUIT = Dealt(0, tuple(DECK[start : start + 8] for start in range(0, 32, 8)))


def after(moves, *hands):
    deal = Dominoes([hand.split() for hand in hands], 0)
    for move in moves.split():
        deal.play(move)
    return deal


def refusal(deal, move):
    with pytest.raises(IllegalMove) as caught:
        deal.play(move)
    return caught.value.code


def playable(spinner_card):
    cards = {card for card in DECK if fits(card, spinner_card[:-1], {spinner_card})}
    return cards - {spinner_card}


def test_neighbours_and_the_other_spinners_are_playable():
    assert playable("JH") == {"10H", "QH", "JS", "JD", "JC"}


def test_the_ace_does_not_connect_to_the_seven():
    assert playable("7S") == {"8S", "7C", "7D", "7H"}


def test_the_dealer_is_asked_for_the_spinner_and_may_not_pass():
    deal = after("", "JH 7C", "8C", "9C", "10C")
    assert (deal.prompt(), deal.legal()) == ("the spinner", ["JH", "7C"])
    assert refusal(deal, "pass") == "spinner-required"


def test_a_pass_is_offered_and_accepted_only_without_a_playable_card():
    deal = after("JH", "JH 7C", "QH 7D", "9C", "10C")
    assert (deal.prompt(), deal.legal()) == ("a card or a pass", ["QH"])
    assert refusal(deal, "pass") == "must-play"
    deal.play("QH")
    assert deal.legal() == ["pass"]


def test_a_closed_suit_and_a_gap_are_refused_for_different_reasons():
    deal = after("JH", "JH 7C", "QS KH", "9C", "10C")
    assert refusal(deal, "QS") == "spinner-not-down"
    assert refusal(deal, "KH") == "not-adjacent"


def test_an_ace_lets_its_player_carry_on_or_stop():
    deal = after("KH", "KH 7C", "AH KC QC 7D", "9C", "10C")
    for card, then in [("AH", ["KC", "pass"]), ("KC", ["QC", "pass"]), ("QC", ["pass"])]:
        deal.play(card)
        assert (deal.actor, deal.legal()) == (1, then)
    assert after("KH AH pass", "KH 7C", "AH KC", "9C", "10C").actor == 2


def test_there_is_no_run_when_aces_are_the_spinner():
    assert after("AH AC", "AH 7C", "AC KC", "9C", "10C").actor == 2


@pytest.mark.parametrize("game", [DOMINOES, GUILLOTINE], ids=["dominoes", "guillotine"])
@pytest.mark.parametrize(("ace_run", "actor"), [(True, 0), (False, 1)])
def test_the_ace_run_can_be_turned_off(game, ace_run, actor):
    series, view = game.new(ace_run=ace_run), game.observe(4, game.options(ace_run=ace_run), 0)
    events = series.resolve(BY_SUIT)
    for move in ["dominoes"] * (game is GUILLOTINE) + ["KC", "KD", "KS", "KH", "AC"]:
        events += series.play(move)
    for event in events:
        view.see(game.conceal(event, 0))
    assert (series.actor, view.actor, view.in_run) == (actor, actor, ace_run)
    assert ("pass" in series.legal()) == ace_run == view.imagine(Random(0)).deal.ace_run


def test_options_are_written_in_full_and_stored_ones_without_the_run_still_read():
    assert msgspec.to_builtins(DOMINOES.options()) == {"deals": 4, "ace_run": True}
    assert msgspec.to_builtins(GUILLOTINE.read_options({})) == {"ace_run": True}
    assert msgspec.to_builtins(DOMINOES.options(ace_run=False)) == {"deals": 4, "ace_run": False}
    assert DOMINOES.read_options({"deals": 2}).ace_run


def test_going_out_ends_a_run_and_the_second_out_ends_the_deal():
    deal = after("KH", "KH 7C", "AH", "QH 7D", "JH")
    assert deal.play("AH") == [WentOut(1, -30)]
    assert (deal.actor, deal.legal()) == (2, ["QH"])
    deal.play("QH")
    assert deal.play("JH") == [WentOut(3, -10)]
    assert deal.is_over
    assert deal.points == [0, -30, 0, -10]


def test_a_player_who_is_out_is_skipped():
    assert after("KH QH pass pass pass", "KH 7C", "QH", "7D", "7S").actor == 2


def test_dominoes_alone_plays_the_chosen_number_of_deals():
    series = DOMINOES.new(deals=7)
    play_out(series, Random(0))
    assert sum(series.scores()) == 7 * -40


def test_a_contract_cannot_be_picked_twice():
    series = GUILLOTINE.new()
    series.used = (("queens",), (), (), ())
    series.resolve(BY_SUIT)
    assert refusal(series, "queens") == "contract-used"


def test_a_view_resorts_the_hand_and_shows_a_column_for_each_suit():
    view = GUILLOTINE.observe(4, GUILLOTINE.options(), 0)
    view.see(GUILLOTINE.conceal(BY_SUIT, 0))
    assert view.hand[-2:] == ["10C", "AC"]
    view.see(Moved(0, "dominoes"))
    assert view.hand[3:5] == ["10C", "JC"]
    for seat, card in [(0, "JC"), (1, "JD"), (2, "JS"), (3, "JH"), (0, "10C")]:
        view.see(Moved(seat, card))
    assert view.columns == {"C": ["10C", "JC"], "D": ["JD"], "S": ["JS"], "H": ["JH"]}
    rows = [line.split() for line in view.render().splitlines()[-5:-3]]
    assert rows == [["JC", "JD", "JS", "JH", "spinner"], ["10C", ".", ".", "."]]


@pytest.mark.parametrize("game", [DOMINOES, GUILLOTINE], ids=["dominoes", "guillotine"])
def test_what_a_seat_is_seen_to_lack_it_does_not_hold(game):
    view, lacks = game.observe(4, game.options(), None), 0
    for event in play_out(game.new(), Random(3)):
        view.see(event)
        for hand, lacking in zip(view.hands, view.lacks, strict=True):
            assert not set(hand) & set(lacking)
            lacks += len(lacking)
    assert lacks
