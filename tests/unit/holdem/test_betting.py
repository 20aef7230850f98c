import pytest

from parlour import OVER, Amount, IllegalMove, Moved
from parlour_poker.holdem import BetReturned, BoardDealt
from tests.unit.holdem.notation import Felt


def refusal(felt, move):
    with pytest.raises(IllegalMove) as caught:
        felt.play(move)
    return caught.value.code


def movers(felt):
    return [moved.seat for moved in felt.all(Moved)]


def test_the_seat_after_the_big_blind_opens_and_then_the_buttons_left():
    felt = Felt([200] * 4).play("call, call, call, check, check, check, check, check")
    assert movers(felt) == [2, 3, 0, 1, 0, 1, 2, 3]


def test_heads_up_the_button_posts_the_small_blind_and_acts_first_only_before_the_flop():
    felt = Felt([200, 200])
    assert (felt.view(None).button, felt.view(None).bets) == (1, [2, 1])
    assert movers(felt.play("call, check, check, check")) == [1, 0, 0, 1]


def test_the_big_blind_may_raise_when_everyone_has_called():
    assert Felt([200] * 3).play("call, call").state.legal() == ["check", Amount("raise", 4, 200)]


def test_a_raise_is_at_least_the_last_full_raise():
    felt = Felt([200] * 3).play("raise 10")
    assert felt.state.legal() == ["fold", "call", Amount("raise", 18, 200)]
    assert felt.play("raise 50").state.legal()[-1] == Amount("raise", 90, 200)
    assert felt.play("call, call").state.legal() == ["check", Amount("raise", 2, 150)]


@pytest.mark.parametrize(
    ("before", "move", "code"),
    [
        ("raise 10", "raise 17", "raise-too-small"),
        ("raise 10", "raise 201", "not-enough-chips"),
        ("raise 200", "raise 200", "not-enough-chips"),
        ("raise 10", "check", "cannot-check"),
        ("call, call", "call", "nothing-to-call"),
        ("call, call", "fold", "nothing-to-call"),
        ("call", "raise", "unknown-move"),
        ("call", "raise " + "9" * 5000, "unknown-move"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_its_rule(before, move, code):
    assert refusal(Felt([200] * 3).play(before), move) == code


def test_a_short_all_in_does_not_reopen_the_betting():
    felt = Felt([19, 200, 16, 200]).play("raise 16, call, raise 19")
    assert felt.state.legal()[-1] == Amount("raise", 33, 200)
    assert felt.play("call").state.legal() == ["fold", "call"]
    assert refusal(felt, "raise 100") == "betting-not-reopened"


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_it_to_those_who_face_them_all():
    felt = Felt([18, 200, 200, 14, 200]).play("raise 10, raise 14, call, raise 18, call")
    assert felt.state.legal()[-1] == Amount("raise", 26, 200)
    assert felt.play("call").state.legal() == ["fold", "call"]


def test_an_all_in_below_the_minimum_bet_does_not_reopen_it_to_one_who_checked():
    felt = Felt([200, 3, 200]).play("call, call, check, check, raise 1")
    assert felt.state.legal()[-1] == Amount("raise", 3, 198)
    assert felt.play("call").state.legal() == ["fold", "call"]


def test_nobody_raises_a_player_who_is_all_in():
    assert refusal(Felt([200, 50]).play("raise 50"), "raise 100") == "nobody-to-raise"


def test_an_uncalled_bet_is_returned():
    assert Felt([200] * 3).play("raise 30, fold, fold").all(BetReturned) == [BetReturned(2, 28)]
    assert Felt([50, 200]).play("raise 120, call").all(BetReturned) == [BetReturned(1, 70)]


def test_blinds_that_leave_nothing_to_decide_ask_nobody():
    felt = Felt([200, 1])
    assert (felt.state.actor, felt.state.scores()) == (OVER, (1, -1))
    assert len(felt.all(BoardDealt)) == 3


def test_a_short_big_blind_sets_the_bet_to_call_at_what_was_posted():
    felt = Felt([200, 7, 200], small_blind=5, big_blind=10)
    assert (felt.view(2).to_call, felt.state.legal()[-1]) == (7, Amount("raise", 17, 200))


def test_the_default_move_checks_or_else_folds():
    felt = Felt([200, 200])
    assert felt.state.default_move() == "fold"
    assert felt.play("call").state.default_move() == "check"
