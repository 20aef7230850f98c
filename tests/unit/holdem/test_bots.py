from functools import partial
from random import Random
from statistics import fmean, stdev

import msgspec
import pytest

from parlour import CHANCE, OVER, random_move
from parlour_poker.bots.solver import reading, strengths
from parlour_poker.holdem import HOLDEM
from tests.support.games import holdem_rivals
from tests.support.games.house import scores_of, turn_of
from tests.unit.holdem.notation import Felt, patient_move, random_table

pytestmark = pytest.mark.timeout(900)

SEARCH = HOLDEM.bots["search"]
BOTS = {
    "random": lambda turn: turn.random_move(),
    **HOLDEM.bots,
    **{style: partial(holdem_rivals.play, style=style) for style in holdem_rivals.STYLES},
}
TO_THE_RIVER = "raise 6, call, check, check, check, check"


def turn(felt, seed=0):
    return turn_of(felt.state, felt.view(felt.state.actor), seed)


def answer(bot, felt, seed=0):
    return BOTS[bot](turn(felt, seed))


def forget():
    for cached in (reading._solve, reading._buckets, reading.ranges, reading.strategy_of_hero):
        cached.cache_clear()
    strengths.strengths_on.cache_clear()


@pytest.mark.parametrize("bot", ["heuristic", "search"])
def test_a_bot_raises_aces_and_calls_an_all_in_only_with_good_cards(bot):
    assert answer(bot, Felt([200] * 6, "7c2d 8c3d AsAh 9c4d Tc5d Jc6d")).startswith("raise")
    assert answer(bot, Felt([200, 200], "AsAh 7c2d").play("raise 200")) == "call"
    assert answer(bot, Felt([200, 200], "Qd7c AsAh").play("raise 200")) == "fold"


@pytest.mark.parametrize("bot", ["heuristic", "search"])
def test_a_weak_pair_calls_a_small_bet_and_folds_to_a_huge_one(bot):
    for bet, expected in ((2, "call"), (194, "fold")):
        felt = Felt([200, 200], "4d3s AsAh", "Kc 9d 4c Jh 7s")
        assert answer(bot, felt.play(f"{TO_THE_RIVER}, check, raise {bet}")) == expected


def test_search_calls_an_all_in_more_readily_when_the_stacks_are_short():
    calls = [
        answer("search", Felt([chips] * 2, "Kd9d 7c2d").play(f"raise {chips}"))
        for chips in (16, 200)
    ]
    assert calls == ["call", "fold"]


def test_on_the_river_search_bets_its_best_and_some_of_its_worst_and_checks_between():
    def bets(holes):
        felts = (Felt([200, 200], f"AsAh {it}", "Kc 9d 4c Jh 2s") for it in holes.split())
        moves = [answer("search", it.play(f"{TO_THE_RIVER}, check")) for it in felts]
        return fmean(move != "check" for move in moves)

    assert bets("KsKh QsTs JsJd") == 1
    assert bets("6s5s 7s5s 6h3h 5d3d") > bets("Ad8d AdQd Ad7s Ad6s") == 0


def test_search_repeats_whatever_it_has_cached_and_leaves_the_view_alone():
    felt = Felt([200] * 3).play("raise 6, fold, call, check, raise 7, call, check")
    asked = turn(felt, 3)
    before = msgspec.json.encode([asked.view, asked.view.imagine(Random(0)).hand])
    first = SEARCH.appraise(asked, 60, None)
    assert SEARCH.appraise(turn(felt, 3), 60, None) == first
    forget()
    assert SEARCH.appraise(turn(felt, 3), 60, None) == first
    assert msgspec.json.encode([asked.view, asked.view.imagine(Random(0)).hand]) == before


def test_search_makes_nothing_of_cards_that_a_view_should_not_hold():
    found = []
    for rival in ("AsAh", "7h2d"):
        felt = Felt([200, 200], f"KdQd {rival}").play("raise 6, call, check, raise 9")
        view = HOLDEM.observe(2, felt.state.options, 0)
        for event in felt.events:
            view.see(event)
        forget()
        found.append(SEARCH.appraise(turn_of(felt.state, view, 0), 60, None))
    assert found[0] == found[1]


def test_a_move_that_is_asked_about_is_valued_as_spelled_and_with_an_error():
    felt = Felt([200, 200], "AsAh 7c2d").play("raise 200")
    call, fold = SEARCH.appraise(turn(felt), 100, "fold")
    assert (call.move, fold.move) == ("call", "fold")
    # Aces take about 84 % of 400 chips, for a call of 198.
    assert call.value - fold.value == pytest.approx(138, abs=8)
    assert 0 < fold.error < 5
    felt = Felt([200, 200]).play("raise 6, call")
    assert "raise 77" in [it.move for it in SEARCH.appraise(turn(felt), 20, "raise 77")]


def test_search_answers_in_a_long_war_of_raises():
    felt = Felt([10_000] * 2).play(", ".join(f"raise {it}" for it in range(4, 400, 2)))
    felt.play(answer("search", felt))


def test_search_calls_with_aces_and_folds_a_hand_that_beats_nothing():
    assert answer("search", Felt([200, 200], "AsAh 7c2d").play("raise 200")) == "call"
    felt = Felt([200, 200], "6d3s AsAh", "Kc 9d 4c Jh 7s")
    assert answer("search", felt.play(f"{TO_THE_RIVER}, check, raise 12")) == "fold"


@pytest.mark.parametrize("tables", [15, pytest.param(600, marks=pytest.mark.long)])
def test_every_move_that_the_bots_name_is_legal_at_awkward_tables(tables):
    for seed in range(tables):
        rng = Random(seed)
        state = random_table(rng, hands=2)
        seats = range(len(state.stacks))
        views = [HOLDEM.observe(len(seats), state.options, seat) for seat in seats]
        while state.actor != OVER:
            if state.actor == CHANCE:
                events = state.resolve(state.draw(lambda _, rng=rng: rng))
            else:
                asked = turn_of(state, views[state.actor], seed)
                include = random_move(asked.legal, rng) if rng.random() < 0.05 else None
                moves = [it.move for it in SEARCH.appraise(asked, 2, include)]
                assert {*asked.moves, include or moves[0]} <= set(moves)
                for move in (*moves, BOTS["heuristic"](asked)):
                    state.check(move)
                events = state.play(patient_move(asked.legal, rng))
            for view in views:
                for event in events:
                    view.see(HOLDEM.conceal(event, view.seat))


@pytest.mark.parametrize(
    ("strong", "weak", "deals"),
    [
        ("heuristic", "random", 400),
        pytest.param("heuristic", "maniac", 4000, marks=pytest.mark.long),
    ],
)
def test_heuristic_beats_wild_play_on_paired_deals(strong, weak, deals):
    bots = [BOTS[strong], BOTS[weak]]
    gains = [
        scores_of(HOLDEM, bots, seed, hands=1)[0] + scores_of(HOLDEM, bots[::-1], seed, hands=1)[1]
        for seed in range(deals)
    ]
    assert fmean(gains) > 3 * stdev(gains) / deals**0.5
