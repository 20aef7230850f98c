from random import Random

import pytest

from parlour import CHANCE, OVER, Pick
from parlour_tarot import TAROT, DealVoided, DogShown, Outcome, score
from parlour_tarot.rules.cards import hand_of
from parlour_tarot.rules.tricks import Trick
from tests.unit.tarot.notation import Table, cards, refused

MASTER = "1T 6T-21T EXC"
"""A hand that can take every trick at four players."""
LOW_DOG = "1S-6S"


def trick(text):
    played = Trick.led_by(0)
    for seat, card in enumerate(cards(text)):
        played.add(seat, card)
    return played


def playable(hand, to):
    return " ".join(trick(to).playable(hand_of(cards(hand))))


def five(**options):
    return Table("KH 2S 20T 21T", "KS 3S 1T 2T", "KC", "", "", dog="KD 1H 2H", **options)


def test_each_bid_passes_or_goes_higher_and_all_speak_after_a_garde_contre():
    table = Table("", "", "", "").move("garde")
    with refused("bid-too-low"):
        table.move("garde")
    assert table.move("garde-contre").state.legal() == ["pass"]


def test_a_petit_sec_is_shown_and_dealt_again_by_the_next_dealer():
    table = Table("1T 1H-KH 1C-3C", "", "", "")
    assert table.events[-1] == DealVoided("petit-sec", True, 0, tuple(cards("1H-3C 1T")))
    assert table.state.draw(Random).dealer == 0
    assert Table("1T EXC 1H-2C", "", "", "").state.actor == 0


@pytest.mark.parametrize(("redeal", "shuffles"), [(False, 2), (True, 42)])
def test_players_who_always_pass_finish_with_nothing(redeal, shuffles):
    state, dealers = TAROT.new(3, deals=2, redeal=redeal), []
    while state.actor != OVER:
        if state.actor == CHANCE:
            dealers.append(state.resolve(state.draw(Random))[0].dealer)
        else:
            state.play("pass")
    assert dealers == [(number - 1) % 3 for number in range(shuffles)]
    assert state.scores() == (0, 0, 0)


def test_one_player_of_either_side_announces_a_slam_and_leads():
    table = Table("", "", "", "")
    for move in ("garde-sans", "pass", "pass", "pass", "no-slam", "no-slam", "slam"):
        table.move(move)
    with refused("slam-already-announced"):
        table.move("slam")
    assert table.move("no-slam").state.actor == 2


@pytest.mark.parametrize(
    ("hand", "ranks"),
    [("KH KC KD", "K"), ("KH KC KD KS", "KQ"), ("QH KH QC KC QD KD QS KS", "KQC")],
)
def test_a_lower_rank_is_called_only_with_all_the_higher_ones(hand, ranks):
    others = " ".join(card for card in ("KS", "QS", "CS") if card not in hand)
    table = Table(hand, others, "", "", "").take("garde")
    assert table.state.legal() == [f"call {rank}{suit}" for rank in ranks for suit in "HCDS"]
    with refused("call-not-allowed"):
        table.move("call JH")


def test_the_partner_is_secret_until_the_called_card_is_played():
    table = five(lead_called_suit=True).take("garde-sans").move("call KS")
    assert [view.partner for view in table.views] == [None, 1, None, None, None]
    assert [view.partner for view in table.play("2S KS").views] == [1] * 5


@pytest.mark.parametrize("called", ["KH", "KD"])
def test_a_taker_who_calls_their_own_card_or_the_dogs_plays_against_four(called):
    table = five().take("garde-sans").move(f"call {called}")
    assert table.views[0].alone == (called == "KH")
    reckoning = table.finish()
    assert reckoning.points == (4 * reckoning.bill.unit, *[-reckoning.bill.unit] * 4)


def test_five_players_may_do_without_a_call_or_split_equally():
    assert five(with_call=False).take("garde-sans").finish().partner is None
    points = five(split="equal").take("garde-sans").move("call KS").finish().points
    assert points[0] == points[1] == -1.5 * points[2]


def test_the_first_lead_is_not_in_the_called_suit_but_for_the_called_card():
    with refused("called-suit-led"):
        five().take("garde-sans").move("call KS").play("2S")
    assert five().take("garde-sans").move("call KH").play("KH").state.actor == 1


def test_a_discard_keeps_kings_oudlers_and_any_trump_that_it_can():
    table = Table("KH 1T 5T 1C-5C", "", "", "", dog=LOW_DOG).take("prise")
    for discard, code in [
        ("1C-5C", "discard-size"),
        ("1C-5C KH", "discard-king-or-oudler"),
        ("1C-5C 1T", "discard-king-or-oudler"),
        ("1C-5C 5T", "discard-trump"),
        ("1C-5C 1C", "card-not-held"),
    ]:
        with refused(code):
            table.move(f"discard {discard}")
    table.move("discard 1S 1C-5C")
    assert [view.discard for view in table.views] == [cards("1C-5C 1S"), [], [], []]


def test_forced_trumps_are_shown_in_the_discard_and_again_in_the_handful():
    table = Table("KH KC KD KS 2T-15T", "", "", "", dog="1S-4S 16T 21T").take("garde")
    assert table.state.legal() == [
        Pick("discard", tuple(cards("1S-4S")), 2, tuple(cards("2T-16T")))
    ]
    assert table.move("discard 1S-4S 2T 3T").views[1].discard == ["2T", "3T"]
    with refused("handful-omits-discard"):
        table.move("handful 4T-13T")
    assert table.move("handful 2T-16T").finish().outcome.handfuls == ("triple",)


def test_the_excuse_joins_a_handful_only_when_no_trump_is_hidden():
    with refused("handful-excuse"):
        Table(MASTER, "", "", "").take("garde-sans").move("handful 6T-14T EXC")
    table = Table("1H-8H 2T-10T EXC", "", "", "").take("garde-sans")
    assert table.move("handful 2T-10T EXC").views[2].handfuls[0] == cards("2T-10T EXC")


def test_everyone_is_asked_about_a_handful_in_the_same_words():
    table, prompts = Table(MASTER, "", "", "").take("garde-sans"), []
    for _ in range(4):
        prompts.append(table.state.prompt())
        table.move("no-handful").move(table.state.legal()[0])
    assert prompts == ["a handful or no-handful"] * 4


def test_a_player_follows_or_else_trumps_and_overtrumps():
    assert playable("1H KH 5T EXC", to="5H 9T") == "1H KH EXC"
    assert playable("1C 5T 12T", to="5H") == "5T 12T"
    assert playable("1C 5T 12T", to="5H 9T") == "12T"
    assert playable("1C 5T 12T", to="13T") == "5T 12T"


def test_a_refused_card_names_its_rule():
    table = Table("2H 10T", "1H 2T 3T 20T 1C", "", "").take("garde-sans")
    with refused("must-follow-suit"):
        table.play("2H 2T")
    table = Table("2H 10T", "1H 2T 3T 20T 1C", "", "").take("garde-sans").play("10T")
    for card, code in [("1C", "must-trump"), ("2T", "must-overtrump"), ("2H", "card-not-held")]:
        with refused(code):
            table.play(card)


def test_the_excuse_led_to_the_last_trick_completes_a_slam_with_the_petit_before_it():
    reckoning = Table(MASTER, "", "", "").take("garde-sans", slam=0).finish(last="1T EXC")
    assert reckoning.outcome == Outcome("garde-sans", 91, 3, (), "attack", "attack", "attack")


def test_a_defence_without_a_trick_keeps_an_excuse_played_early():
    table = Table("1T 5T-21T", "EXC", "", "").take("garde-sans")
    assert table.finish().outcome == Outcome("garde-sans", 87, 2, (), "attack", None, "attack")


def test_a_side_keeps_the_excuse_when_another_member_completes_its_slam():
    table = Table("7T-21T", "KS EXC", "1T 2T", "", "").take("garde-sans").move("call KS")
    assert table.finish(last="EXC").outcome.points == 91


def test_a_defence_that_plays_the_excuse_last_loses_it():
    assert Table("1T 5T-21T", "EXC", "", "").take("garde-sans").finish("EXC").outcome.oudlers == 3


@pytest.mark.parametrize(
    ("announced", "made", "bonus"),
    [
        ("attack", "attack", 400),
        (None, "attack", 200),
        ("attack", None, -200),
        (None, "defence", -200),
        ("defence", None, 200),
        ("attack", "defence", -400),
    ],
)
def test_a_slam_bonus_is_never_multiplied(announced, made, bonus):
    points, oudlers = {"attack": (87, 2), "defence": (10, 1), None: (50, 2)}[made]
    assert score(Outcome("garde", points, oudlers, (), None, announced, made)).slam == bonus


def test_a_half_point_goes_to_the_winning_side():
    assert [score(Outcome("prise", points, 2)).unit for points in (40.5, 41.5)] == [-26, 26]


class TestMistakesThatOtherEnginesHaveMade:
    def test_the_petit_and_the_21_in_one_trick_are_two_oudlers(self):
        table = Table("4T-21T", "1T EXC", "2T", "3T").take("garde-sans").play("21T 1T 2T 3T")
        assert table.finish().outcome.oudlers == 2

    @pytest.mark.parametrize(("oudlers", "points"), list(enumerate([56, 51, 41, 36])))
    def test_a_target_reached_exactly_wins(self, oudlers, points):
        assert score(Outcome("prise", points, oudlers)).unit == 25

    def test_the_excuse_is_not_forced_on_a_player_without_trumps(self):
        assert playable("1C EXC", to="5T") == playable("1C EXC", to="5H") == "1C EXC"

    def test_after_an_excuse_the_second_card_sets_the_suit(self):
        assert playable("1H 1C 5T", to="EXC") == "1H 1C 5T"
        assert playable("1H 1C 5T", to="EXC 4C") == "1C"
        assert trick("EXC 4C KH 2C").winner == 1

    def test_a_higher_card_of_another_suit_does_not_win(self):
        assert trick("2H KS KC 1H").winner == 0

    def test_a_handful_pays_its_own_bonus_to_the_side_that_wins(self):
        table = Table("", MASTER, "", "").take("garde-sans")
        table.move("no-handful").move(table.state.legal()[0]).move("handful 6T-20T")
        assert table.finish().bill.handfuls == -40
        assert score(Outcome("garde", 30, 1, ("simple", "simple"))).handfuls == -40

    def test_a_garde_contre_dog_counts_for_the_defence_and_not_the_partner(self):
        table = Table("1T 8T-21T", "KS", "", "", "", dog="KH KC EXC").take("garde-contre")
        outcome = table.move("call KS").finish().outcome
        assert (outcome.points, outcome.oudlers) == (91 - 13.5, 2)

    def test_a_garde_sans_dog_is_not_shown(self):
        table = Table(MASTER, "", "", "").take("garde-sans")
        table.finish()
        assert not any(isinstance(event, DogShown) for event in table.events)
        assert [view.dog for view in table.views] == [None] * 4

    def test_the_dog_and_the_discard_are_counted(self):
        table = Table(MASTER, "", "", "", dog="QH QC QD QS 1S 2S").take("garde")
        assert table.move("discard QH QC QD QS 1S 2S").finish("EXC").outcome.points == 91
        assert Table(MASTER, "", "", "").take("garde-sans").finish("EXC").outcome.points == 91

    def test_the_taker_loses_an_excuse_played_to_the_last_trick(self):
        table = Table("1T 5T-20T EXC", "21T", "", "").take("garde-sans")
        assert table.finish(last="EXC").outcome.oudlers == 1

    def test_a_losing_taker_is_paid_for_petit_au_bout(self):
        assert score(Outcome("prise", 35, 1, petit_au_bout="attack")).unit == -31

    def test_a_handful_is_judged_after_the_discard(self):
        table = Table("1H-KH 2T-5T", "", "", "", dog="6T-11T").take("garde").move("discard 1H-6H")
        assert table.state.legal()[1] == Pick("handful", (), 10, tuple(cards("2T-11T")))

    def test_play_goes_on_after_a_handful_is_refused(self):
        table = Table(MASTER, "", "", "").take("garde-sans")
        with refused("handful-size"):
            table.move("handful 6T-16T")
        assert table.finish().outcome.handfuls == ()
