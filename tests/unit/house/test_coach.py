from dataclasses import replace as replace_field
from random import Random
from statistics import fmean, stdev

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from parlour import CHANCE, OVER, ParlourError, find_game, game_names
from parlour._house import coach
from parlour._house.bots import house_bots, levels
from parlour.kernel._appraisal import Estimate, Searcher
from parlour.luck import luck_from
from tests.support.games.house import scores_of, turn_of
from tests.unit.holdem.notation import Felt, record_of

SHORT = {"dominoes": {"deals": 1}, "tarot": {"deals": 1}, "holdem": {"hands": 3}}
SHORT["omaha"] = SHORT["holdem"]


def record_from(felt):
    return record_of(felt.state, felt.events)


def folded_aces(rival="7c2d"):
    return record_from(Felt([200, 200], f"AsAh {rival}").play("raise 200, fold"))


def random_record(name):
    game, rng, events = find_game(name), Random(1), []
    state = game.new(**SHORT.get(name, {}))
    while state.actor != OVER:
        if state.actor == CHANCE:
            events += state.resolve(state.draw(luck_from("1")))
        else:
            events += state.play(turn_of(state, None, rng.random()).random_move())
    players = [f"bot{seat}" for seat in range(game.default_players)]
    fields = {"options": SHORT.get(name, {}), "players": players, "events": to_builtins(events)}
    return replace(folded_aces(), game=name, **fields)


def test_a_blunder_is_listed_with_the_better_move_and_its_cost():
    review = coach.review(folded_aces(), 0)
    [mistake] = review.mistakes
    assert (review.judged, mistake.event, mistake.move, mistake.better) == (1, 2, "fold", "call")
    assert mistake.loss.points == pytest.approx(138, abs=8)
    assert 0 < mistake.loss.margin < 10
    assert mistake.loss.certainty == "clear"
    assert "As Ah" in mistake.table
    assert "7c" not in mistake.table


def test_a_good_move_that_lost_is_no_mistake():
    felt = Felt([200, 200], "AsAh 7h7d").play("raise 200, call")
    assert felt.state.scores() == (-200, 200)
    assert coach.review(record_from(felt), 0).mistakes == []


def test_the_cards_that_the_seat_never_saw_change_nothing():
    assert coach.review(folded_aces("AcAd"), 0) == coach.review(folded_aces("7c2d"), 0)


def test_a_copy_that_withholds_the_seat_s_cards_is_not_judged():
    review = coach.review(folded_aces().copy_for(1), 0)
    assert (review.judged, review.unjudged, review.mistakes) == (0, 1, [])


@pytest.mark.parametrize("field", ["timed_out", "by_substitute"])
def test_a_move_that_was_made_for_the_player_is_not_theirs(field):
    review = coach.review(replace(folded_aces(), **{field: [1]}), 0)
    assert (review.judged, review.unjudged, review.mistakes) == (0, 0, [])


@pytest.mark.parametrize("name", game_names())
def test_in_every_game_random_play_has_mistakes_and_the_review_keeps_to_its_limit(name):
    record = random_record(name)
    reviews = (coach.review(record, seat, top=2, max_choices=6) for seat in range(2))
    review = next(it for it in reviews if it.mistakes)
    assert review == coach.review(record, review.seat, top=2, max_choices=6, threads=3)
    assert review.judged + review.unjudged <= 6
    assert review.is_whole or review.judged + review.unjudged == 6
    losses = [it.loss.points for it in review.mistakes]
    assert len(losses) <= 2
    assert losses == sorted(losses, reverse=True)
    for mistake in review.mistakes:
        made = record.events[mistake.event]
        assert (made["seat"], made["move"]) == (review.seat, mistake.move)
        assert mistake.better != mistake.move


@pytest.mark.parametrize(
    ("second_look", "certainty"), [(9, "clear"), (3, "likely"), (1, "unsure"), (0, None)]
)
def test_a_loss_is_that_of_the_second_look_and_is_as_sure_as_its_error_allows(
    monkeypatch, second_look, certainty
):
    def appraise(turn, budget, include):
        return [Estimate("call", second_look if budget > 100 else 50, 0), Estimate(include, 0, 1)]

    monkeypatch.setitem(find_game("holdem").bots, "search", Searcher(appraise, 100))
    losses = [it.loss for it in coach.review(folded_aces(), 0).mistakes]
    assert losses == ([coach.Gap(second_look, 2, certainty)] if certainty else [])


def test_a_game_whose_bots_cannot_value_a_move_has_no_coach(monkeypatch):
    monkeypatch.delitem(find_game("holdem").bots, "search")
    with pytest.raises(ParlourError, match="holdem has no coach"):
        coach.review(folded_aces(), 0)


def test_a_game_with_fewer_bots_still_has_three_levels():
    game = find_game("dominoes")
    assert [*levels(game).values()] == ["heuristic-easy", "heuristic", "search"]
    assert [*levels(replace_field(game, bots={})).values()] == ["random"] * 3


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "players", "games"),
    [("dominoes", 4, 600), ("guillotine", 4, 60), ("tarot", 4, 1000), ("carcassonne", 2, 12)],
)
def test_the_easy_bot_is_weaker_than_the_normal_one(name, players, games):
    game = find_game(name)
    bots, options = house_bots(game), SHORT.get(name, {})
    others = [bots["heuristic"]] * (players - 1)
    gaps = [
        scores_of(game, [bots["heuristic"], *others], seed, **options)[0]
        - scores_of(game, [bots["heuristic-easy"], *others], seed, **options)[0]
        for seed in range(games)
    ]
    assert (-1 if game.lowest_wins else 1) * fmean(gaps) > 2 * stdev(gaps) / games**0.5
