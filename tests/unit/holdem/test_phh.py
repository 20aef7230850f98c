from decimal import Decimal
from random import Random

import pytest
from msgspec.structs import replace

from parlour import ParlourError
from parlour_poker.holdem import HOLDEM, Dealt, phh
from tests.unit.holdem.notation import play_patiently, random_table, record_of

DEAL = "d dh p1 AsAh, d dh p2 KsKh, d dh p3 ????"
ALL_IN = "p3 f, p1 cbr 200, p2 cc"
BOARD = "d db 2c3d7c, d db 8d, d db 4h"
CHECKED = "p3 f, p1 cc, p2 cc, " + ", ".join(f"{it}, p1 cc, p2 cc" for it in BOARD.split(", "))


def amounts(text):
    return [Decimal(word) for word in text.split()]


def history(actions, stacks="200 200 200", blinds="1 2 0", antes=None, finishing=None, **fields):
    return phh.History(
        variant="NT",
        antes=amounts(antes or "0 " * len(stacks.split())),
        blinds_or_straddles=amounts(blinds),
        min_bet=amounts(blinds)[1],
        starting_stacks=amounts(stacks),
        actions=actions.split(", "),
        finishing_stacks=finishing and amounts(finishing),
        **fields,
    )


def fault(hand):
    with pytest.raises(ParlourError) as caught:
        phh.check(hand)
    return caught.value.message


@pytest.mark.parametrize(
    ("actions", "stacks"),
    [
        (f"{ALL_IN}, p1 sm AsAh, p2 sm -, {BOARD}", "400 0 200"),
        (f"{ALL_IN}, {BOARD}, p2 sm KhKs, p1 sm -", "400 0 200"),
        (f"{ALL_IN}, p1 sm ????, p2 sm ????, {BOARD}, p1 sm AsAh, p2 sm KsKh", "400 0 200"),
        (f"{ALL_IN}, {BOARD}", "400 0 200"),
        (f"{CHECKED}, p1 sm, p2 sm KsKh", "198 202 200"),
        (f"{CHECKED}, p1 sm, p2 sm", "198 202 200"),
        (f"p3 cbr 200, p1 cc, p2 f, {BOARD}, p3 sm 8c8s, p1 sm", "0 198 402"),
        (f"p3 cbr 200, p1 cc, p2 f, {BOARD}, p3 sm ????, p1 sm -", "402 198 0"),
        ("p3 f # out, , # a comment, P1  CBR 6, p2 f, p1 sm -", "202 198 200"),
        ("p3 f, p1 cc, p2 f", "202 198 200"),
        ("p3 f, p1 cc, p2 cc, d db ??????, p1 cbr 2, p2 f", "202 198 200"),
    ],
)
def test_a_legal_history_comes_to_its_stacks_and_can_be_viewed(actions, stacks):
    outcome = phh.check(history(f"{DEAL}, {actions}"))
    assert outcome.stacks == amounts(stacks)
    view = HOLDEM.observe(3, HOLDEM.options(hands=1), None)
    for event in outcome.events:
        view.see(event)
        assert view.narrate(event)
    assert view.stacks == outcome.stacks


@pytest.mark.parametrize(
    "actions", ["", "p3 f", f"{ALL_IN}, d db 2c3d7c", f"p3 cbr 200, p1 cc, p2 f, {BOARD}, p1 sm -"]
)
def test_a_history_may_stop_early(actions):
    assert phh.check(history(f"{DEAL}, {actions}")).stacks is None


@pytest.mark.parametrize(
    ("actions", "rule"),
    [
        ("p1 f", "It is p3's turn. (out-of-turn)"),
        ("p3 cbr 3", "The least raise is to 4. (raise-too-small)"),
        ("p3 cbr 201", "(not-enough-chips)"),
        ("p3 cbr lots", "(unknown-move)"),
        ("p3 sd", "(unknown-move)"),
        ("p4 f", "p1 to p3"),
        ("p3 cc, d db 2c3d7c", "It is p1's turn"),
        ("p3 f, p1 f, p2 cc", "betting is over"),
        ("p3 f, p1 f, d db 2c3d7c", "No more cards"),
        ("p3 f, p1 cc, p2 cc, d db 2c3d", "three cards"),
        ("p3 f, p1 cc, p2 cc, d db 2c3dAs", "As is out"),
        ("p3 f, p1 cc, p2 cc, d db 2c3d1x", "unknown card"),
        ("p3 f, p1 cc, p2 cc, p1 sm -", "once all betting is over"),
        (f"{ALL_IN}, p1 sm AsAd", "(card-not-held)"),
        (f"{ALL_IN}, p3 sm 9c9d", "folded or mucked"),
        (f"{ALL_IN}, p1 sm -, p1 sm", "cannot be mucked"),
        ("p3 cbr 200, p1 cc, p2 f, p3 sm KsQd", "Ks is out"),
        ("d dh p1 2c", "two cards"),
    ],
)
def test_an_illegal_history_is_refused_with_the_action_and_the_rule(actions, rule):
    hand = history(f"{DEAL}, {actions}")
    assert fault(hand).startswith(f"action {len(hand.actions)}, '{hand.actions[-1]}': ")
    assert rule in fault(hand)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"variant": "FO/8"}, "FO/8 is fixed-limit Omaha high-low"),
        ({"min_bet": None}, "lacks min_bet"),
        ({"antes": amounts("0 0")}, "antes has 2 entries for 3 players"),
        ({"starting_stacks": amounts("200")}, "2 to 23"),
        ({"starting_stacks": amounts("200 0 200")}, "more than 0"),
        *(
            ({"antes": amounts(f"0 0 {it}")}, "the amount")
            for it in ["-1", "nan", "1e999", "1e-9999999"]
        ),
        ({"actions": [""] * 50_001}, "at most 50,000 actions"),
    ],
)
def test_faulty_fields_are_refused_by_name(change, complaint):
    assert complaint in fault(replace(history(DEAL), **change))


def test_heads_up_the_blinds_and_antes_are_reversed():
    hand = history("d dh p1 ????, d dh p2 ????, p2 cbr 6, p1 f", "200 200", "1 2", antes="0 5")
    assert phh.check(hand).stacks == [193, 207]


def test_a_straddle_moves_the_first_turn_and_a_newcomers_post_does_not():
    deal, stacks = f"{DEAL}, d dh p4 ????", "200 200 200 200"
    straddled = history(f"{deal}, p4 f, p1 f, p2 f", stacks, "1 2 4 0")
    posted = history(f"{deal}, p3 f, p4 cbr 4, p1 f, p2 f", stacks, "1 2 0 -2")
    assert phh.check(straddled).stacks == [199, 198, 203, 200]
    assert phh.check(posted).stacks == [199, 198, 200, 203]


@pytest.mark.parametrize(("trimmed", "won"), [(True, 6), (False, 12)])
def test_ante_trimming_decides_what_a_short_ante_wins(trimmed, won):
    actions = f"{DEAL}, p3 f, p1 sm -, p2 sm -, {BOARD}"
    hand = history(actions, "2 200 200", antes="5 5 5", ante_trimming_status=trimmed)
    assert phh.check(hand).stacks[0] == won


def test_decimal_amounts_are_exact_and_a_stack_may_be_unknown():
    hand = history(f"{DEAL}, p3 cbr 0.3, p1 f, p2 f", "inf 10.01 10", "0.05 0.1 0")
    assert phh.check(hand).stacks == amounts("inf 9.91 10.15")


@pytest.mark.parametrize(("finishing", "rake"), [("400 0 200", 0), ("396.5 0 200", 3.5)])
def test_finishing_stacks_may_be_net_of_rake(finishing, rake):
    assert phh.check(history(f"{DEAL}, {ALL_IN}, {BOARD}", finishing=finishing)).rake == rake


@pytest.mark.parametrize(
    "finishing", ["0 400 200", "401 0 200", "400 0 199", "399 1 200", "300 0 200", "nan 0 200"]
)
def test_other_finishing_stacks_are_a_fault(finishing):
    hand = history(f"{DEAL}, {ALL_IN}, {BOARD}", finishing=finishing)
    assert fault(hand) == "finishing_stacks should be [400, 0, 200]"


@pytest.mark.parametrize("finishing", ["199 201 200", "199 200.5 200.5", "199 200 201"])
def test_the_winners_may_share_an_odd_chip_in_any_way(finishing):
    actions = "p3 cbr 200, p1 f, p2 cc, d db AcKdQh, d db Js, d db Tc, p3 sm 2c3d"
    assert phh.check(history(f"{DEAL}, {actions}", finishing=finishing)).stacks == [199, 201, 200]


@pytest.mark.parametrize(
    ("actions", "finishing"),
    [
        ("p3 cbr 6", "199 198 194"),
        (f"{ALL_IN}, {BOARD}", "0 0 200"),
        (f"p3 cbr 200, p1 cc, p2 f, {BOARD}, p1 sm -", "0 198 0"),
    ],
)
def test_an_unfinished_hand_may_give_the_stacks_after_its_last_action(actions, finishing):
    assert phh.check(history(f"{DEAL}, {actions}", finishing=finishing)).stacks is None


def test_exported_hands_read_back_the_same_and_so_do_those_of_a_players_copy(tmp_path):
    path = tmp_path / "hands.phhs"
    for seed in range(60):
        rng = Random(seed)
        state = random_table(rng, hands=4)
        events = play_patiently(state, rng)
        record = record_of(state, events)
        record.players[0] = "it's \"né\" \\ '''\n\x7f🂡"
        for histories in phh.export(record), phh.export(record.copy_for(0)):
            path.write_text(phh.dumps(histories), encoding="utf-8")
            assert phh.read_histories(path) == histories
            assert len(histories) == sum(isinstance(event, Dealt) for event in events)
            assert all(phh.check(it).stacks == it.finishing_stacks for it in histories)
