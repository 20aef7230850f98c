from math import isfinite
from random import Random
from statistics import fmean, stdev

import pytest

from parlour import CHANCE, OVER, Amount, random_move
from parlour_poker.holdem import OMAHA
from tests.support.games.house import scores_of, turn_of
from tests.unit.holdem.notation import Felt, patient_move, random_table

SEARCH = OMAHA.bots["search"]
TO_THE_RIVER = "raise 6, call, check, check, check, check, check"


def caller(turn):
    return "call" if "call" in turn.legal else "check"


def raiser(turn):
    offer = turn.legal[-1]
    return offer.move(offer.most) if isinstance(offer, Amount) else caller(turn)


BOTS = {"random": lambda turn: turn.random_move(), "caller": caller, "raiser": raiser, **OMAHA.bots}


def facing_the_pot(hole, rival="3s3c4s4c"):
    felt = Felt([200, 200], f"{hole} {rival}", "Kh 9h 5h Jd 2c", game=OMAHA)
    return felt.play(f"{TO_THE_RIVER}, raise 12")


def turn(felt):
    return turn_of(felt.state, felt.view(felt.state.actor), 0)


@pytest.mark.parametrize("bot", ["heuristic", "search"])
def test_a_bot_raises_the_best_flush_and_does_not_take_one_heart_for_it(bot):
    assert BOTS[bot](turn(facing_the_pot("AhQh7c6d"))).startswith("raise")
    assert BOTS[bot](turn(facing_the_pot("8h7c6d3d"))) == "fold"


def test_a_move_that_is_asked_about_is_valued_as_spelled_and_with_an_error():
    estimates = SEARCH.appraise(turn(facing_the_pot("AhQh7c6d")), SEARCH.budget, "raise 25")
    found = {estimate.move: estimate for estimate in estimates}
    assert found["call"].value - found["fold"].value == 24
    assert estimates[0].value >= found["raise 25"].value > found["call"].value
    assert all(isfinite(it.error) and it.error > 0 for it in estimates[1:])


def test_search_makes_nothing_of_cards_that_a_view_should_not_hold():
    found = []
    for rival in ("3s3c4s4c", "AhQhAsQs"):
        felt = facing_the_pot("Ks9s7c6d", rival)
        view = OMAHA.observe(2, felt.state.options, 0)
        for event in felt.events:
            view.see(event)
        found.append(SEARCH.appraise(turn_of(felt.state, view, 0), 60, None))
    assert found[0] == found[1]


@pytest.mark.parametrize("tables", [8, pytest.param(300, marks=pytest.mark.long)])
def test_every_move_that_the_bots_name_is_legal_at_awkward_tables(tables):
    for seed in range(tables):
        state = random_table(rng := Random(seed), hands=2, game=OMAHA)
        seats = range(len(state.stacks))
        views = [OMAHA.observe(len(seats), state.options, seat) for seat in seats]
        while state.actor != OVER:
            if state.actor == CHANCE:
                events = state.resolve(state.draw(lambda _, rng=rng: rng))
            else:
                asked = turn_of(state, views[state.actor], seed)
                estimates = SEARCH.appraise(
                    asked, rng.choice([1, 9]), random_move(asked.legal, rng)
                )
                for move in (*(it.move for it in estimates), BOTS["heuristic"](asked)):
                    state.check(move)
                events = state.play(patient_move(asked.legal, rng))
            for view in views:
                for event in events:
                    view.see(OMAHA.conceal(event, view.seat))


@pytest.mark.long
@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    ("strong", "weak", "deals"),
    [
        *(("heuristic", weak, 2000) for weak in ("random", "caller", "raiser")),
        *(("search", weak, 150) for weak in ("random", "caller", "raiser")),
        ("search", "heuristic", 1000),
    ],
)
def test_the_stronger_bot_wins_on_paired_deals(strong, weak, deals):
    """With `-s` it prints the manual's figures. The bots were tuned on other seeds."""
    bots = [BOTS[strong], BOTS[weak]]
    gains = [
        scores_of(OMAHA, bots, seed, hands=1)[0] + scores_of(OMAHA, bots[::-1], seed, hands=1)[1]
        for seed in range(10**6, 10**6 + deals)
    ]
    mean, margin = 25 * fmean(gains), 25 * 1.96 * stdev(gains) / deals**0.5
    print(f"{strong} against {weak}: {mean:+.0f} ± {margin:.0f} big blinds for 100 hands")
    assert mean > margin
