from parlour_poker.holdem import BoardDealt, Mucked, PotWon, Ranked, Showed
from tests.unit.holdem.notation import Felt

TO_THE_RIVER = "call, call, check" + ", check" * 6


def showing(felt):
    return [(type(it), it.seat) for it in felt.all(Showed | Mucked)]


def test_the_last_raiser_shows_first_and_a_beaten_hand_mucks():
    felt = Felt([200] * 3).play(f"{TO_THE_RIVER}, check, raise 10, call, call")
    assert showing(felt) == [(Showed, 1), (Mucked, 2), (Showed, 0)]


def test_without_a_bet_on_the_river_the_buttons_left_shows_first():
    felt = Felt([200] * 3).play("raise 6, call, call").check_down()
    assert showing(felt) == [(Showed, 0), (Mucked, 1), (Mucked, 2)]


def test_each_hand_that_is_shown_is_described():
    felt = Felt([200, 200], "Ks4h 7d7h", "4d Kc 4s 7c 2h").play("raise 200, call")
    assert felt.all(Ranked) == [
        Ranked(1, ("7c", "7d", "7h", "4d", "4s"), "Sevens Full of Fours"),
        Ranked(0, ("4d", "4h", "4s", "Kc", "Ks"), "Fours Full of Kings"),
    ]


def test_players_who_are_all_in_show_before_the_board_is_dealt():
    felt = Felt([200, 200]).play("raise 200, call")
    assert [type(it) for it in felt.all(Showed | BoardDealt)] == [Showed] * 2 + [BoardDealt] * 3


def test_a_hand_that_wins_unopposed_is_not_shown():
    assert showing(Felt([200, 200]).play("raise 6, fold")) == []


def test_each_all_in_wins_only_what_it_matched():
    felt = Felt([10, 50, 200, 200]).play("raise 100, call, call, call").check_down()
    assert felt.all(PotWon) == [
        PotWon(2, (2,), (100,)),
        PotWon(1, (1,), (120,)),
        PotWon(0, (0,), (40,)),
    ]


def test_the_chips_of_a_player_who_folded_stay_in_the_pots():
    felt = Felt([10, 200, 200]).play("raise 30, call, call, raise 50, fold")
    assert felt.state.scores() == (20, 10, -30)


def test_a_straight_on_the_board_is_split_with_odd_chips_one_each_from_the_buttons_left():
    felt = Felt([200] * 4, "2c3d 2d3h 2h3s 2s3c", "Ac Kd Qh Js Tc", ante=1)
    felt.play("call, call, fold, check").check_down()
    assert felt.all(PotWon) == [PotWon(0, (1, 2, 3), (4, 4, 3))]


def test_a_short_ante_wins_only_its_like():
    felt = Felt([2, 200, 200], ante=5).play("call, check").check_down()
    assert felt.all(PotWon)[-1] == PotWon(0, (0,), (6,))


def test_a_big_blind_ante_is_dead_money_in_the_main_pot():
    felt = Felt([2, 200, 200], big_blind_ante=10).play("call, call, check").check_down()
    assert felt.all(PotWon) == [PotWon(0, (0,), (16,))]
