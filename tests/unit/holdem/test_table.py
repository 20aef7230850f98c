from itertools import pairwise
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from parlour import CHANCE, OVER, Amount, IllegalMove, ParlourError, Record, play_out, verify
from parlour.luck import luck_from
from parlour_poker.holdem import HOLDEM, BoardDealt, Dealt, HandEnded, Showed
from tests.support.tables import answer, begin
from tests.unit.holdem.notation import Felt, play_patiently, random_table, record_of


def play_by(state, choose, secret="secret"):
    events = []
    while state.actor != OVER:
        is_chance = state.actor == CHANCE
        events += (
            state.resolve(state.draw(luck_from(secret)))
            if is_chance
            else state.play(choose(state.legal()))
        )
    return events


def calling(legal):
    return "call" if "call" in legal else "check"


def raising(legal, size="least"):
    offer = legal[-1]
    return offer.move(getattr(offer, size)) if isinstance(offer, Amount) else calling(legal)


def deals(events):
    return [event for event in events if isinstance(event, Dealt)]


def test_the_button_moves_one_seat_a_hand_and_stacks_are_reset():
    dealt = deals(play_out(HOLDEM.new(3, hands=4), Random(0)))
    assert [(it.button, it.big_blind) for it in dealt] == [(2, 1), (0, 2), (1, 0), (2, 1)]
    assert {it.stacks for it in dealt} == {(200, 200, 200)}


def test_carried_stacks_end_with_one_player_and_nobody_posts_the_big_blind_twice_running():
    for seed in range(60):
        state = HOLDEM.new(3, hands=1000, stack=20, carry=True)
        dealt = deals(play_patiently(state, Random(seed)))
        assert sorted(state.scores()) == [-20, -20, 40]
        assert all(one.big_blind != two.big_blind for one, two in pairwise(dealt))
        assert all(list(map(bool, it.holes)) == list(map(bool, it.stacks)) for it in dealt)


@pytest.mark.parametrize("play", [play_out, play_patiently])
def test_chips_are_conserved_at_every_event_of_random_games(play):
    for seed in range(150):
        rng = Random(seed)
        state = random_table(rng, hands=6)
        chips, view = sum(state.stacks), HOLDEM.observe(len(state.stacks), state.options, None)
        for event in play(state, rng):
            view.see(HOLDEM.conceal(event, None))
            assert sum(view.stacks) + view.pot == chips
            assert view.pot == sum(view.bets) + sum(pot.amount for pot in view.pots)
            assert min(view.stacks) >= 0
            if isinstance(event, HandEnded):
                assert (tuple(view.stacks), view.pot, sum(event.scores)) == (event.stacks, 0, 0)
        assert (view.actor, tuple(view.scores)) == (OVER, state.scores())


def test_a_seed_gives_the_same_cards_however_the_betting_went():
    def cards(choose):
        events = play_by(HOLDEM.new(4, hands=5), choose)
        return [it for it in events if isinstance(it, Dealt | BoardDealt)]

    assert cards(calling) == cards(lambda legal: raising(legal, "most"))
    assert deals(cards(calling)) == cards(lambda legal: legal[0])


def test_a_players_copy_holds_only_their_own_cards_and_those_shown_and_verifies():
    felt = Felt([200] * 4).play("fold, call, call, check").check_down()
    record = record_of(felt.state, felt.events)
    for seat, seen in [(None, [0]), (1, [0, 1]), (2, [0, 2])]:
        copy = Record.from_json(record.copy_for(seat).to_json())
        verify(copy)
        assert [at for at, hole in enumerate(copy.events[0]["holes"]) if hole] == seen
        assert b'"Js"' not in copy.to_json()


def test_a_copy_that_leaves_out_cards_that_had_to_be_shown_is_a_fault():
    felt = Felt([200, 200]).play("raise 200, call")
    record = record_of(felt.state, felt.events).copy_for(None)
    record.events[0] = replace(record.events[0], holes=(None, None))
    with pytest.raises(ParlourError, match="must show"):
        verify(record)


def test_a_mucked_hand_changes_no_byte_of_what_another_seat_sees():
    def seen(holes):
        felt = Felt([200, 200], holes).play("call, check").check_down()
        assert [it.seat for it in felt.all(Showed)] == [0]
        copy = record_of(felt.state, felt.events).copy_for(0)
        return msgspec.json.encode([felt.view(0), copy])

    assert seen("AsAh KsKh") == seen("AsAh 9c2d")


@pytest.mark.parametrize(
    "change",
    [
        {"holes": (("As", "As"), ("Ks", "Kh"))},
        {"holes": (("As", "Ah"), ("As", "Kh"))},
        {"holes": (("As", "1h"), ("Ks", "Kh"))},
        {"holes": (("As", "Ah"),)},
        {"stacks": (200, 201)},
        {"button": 0},
    ],
)
def test_an_impossible_deal_is_refused(change):
    state = HOLDEM.new(2)
    with pytest.raises(IllegalMove):
        state.resolve(replace(state.draw(Random), **change))


@pytest.mark.parametrize("board", ["As 3d 7c", "2c 2c 7c", "2c 3d"])
def test_an_impossible_flop_is_refused(board):
    with pytest.raises(IllegalMove):
        Felt([200, 200], board=board).play("call, check")


def test_an_ejected_player_checks_or_folds_to_the_end():
    referee = begin("holdem", 2, {"hands": 4})
    answer(referee, "nonsense")
    while referee.record is None:
        answer(referee, calling(referee.match.state.legal()))
    moves = {it.move for it in referee.record.events if getattr(it, "move", None) and it.seat == 1}
    assert moves == {"check", "fold"}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"small_blind": 2}, "less than big_blind"),
        ({"ante": 1, "big_blind_ante": 2}, "not both"),
        ({"stack": 10_001}, "at most 5,000 times"),
        ({"stack": [10, 20, 30]}, "3 amounts for 2 players"),
        ({"hands": 1001}, "<= 1000"),
    ],
)
def test_options_that_make_no_table_are_refused(options, complaint):
    with pytest.raises(ParlourError, match=complaint):
        HOLDEM.new(2, **options)


@pytest.mark.parametrize("stack", [10**9, 10**9 // 700])
def test_a_war_of_least_raises_leaves_a_record_of_bounded_size(stack):
    state = HOLDEM.new(9, hands=1000, stack=stack, small_blind=10**5, big_blind=2 * 10**5)

    def prolonging(legal):
        is_last = state.hand.betting.to_call and len(state.hand.betting.waiting) == 0
        return raising(legal) if is_last or "check" in legal else calling(legal)

    record = record_of(state, play_by(state, prolonging))
    assert record.moves >= 60_000
    assert len(record.to_json()) < 8 << 20
