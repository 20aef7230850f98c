"""`search` as a bot."""

from functools import partial
from random import Random

import msgspec
import pytest

from parlour import find_game, random_move
from parlour._house.bots import house_bots, searcher
from tests.support.games.house import played, scores_of, turn_of

TABLES = [
    ("carcassonne", 3, {}, 20),
    ("dominoes", 4, {"deals": 2, "ace_run": False}, 1),
    ("guillotine", 4, {}, 16),
    ("tarot", 3, {"deals": 1, "taker": 1}, 3),
    ("tarot", 5, {"deals": 2}, 3),
]
"""Each with the number of moves in which one is looked at."""


def positions(game, players, options, every):
    bots = [house_bots(game)["random" if game.name == "carcassonne" else "heuristic"]] * players
    for number, (state, view, _) in enumerate(played(game, bots, 1, **options)):
        if number % every == 0 or getattr(view, "step", "") in ("discard", "call"):
            yield state, view


@pytest.mark.parametrize(("name", "players", "options", "every"), TABLES)
def test_it_judges_any_legal_move_as_spelled_and_leaves_the_view_alone(
    name, players, options, every
):
    game, rng = find_game(name), Random(1)
    search = searcher(game)
    for state, view in positions(game, players, options, every):
        before, wanted = msgspec.json.encode(view), random_move(state.legal(), rng)
        turn = turn_of(state, view, 1, game.read_options(options))
        estimates = search.appraise(turn, search.budget // 100, wanted)
        assert [it.move for it in estimates].count(wanted) == 1
        assert estimates[0].error == 0
        for estimate in estimates:
            state.check(estimate.move)
        assert msgspec.json.encode(view) == before


@pytest.mark.parametrize("name", ["dominoes", "tarot"])
@pytest.mark.parametrize("bot", ["heuristic", "search"])
def test_a_bot_plays_the_same_whatever_the_others_hold(name, bot):
    """Until a hidden card is shown, games whose deals differ only in such cards go alike."""
    game = find_game(name)
    play = partial(game.bots[bot], budget=3000) if bot == "search" else game.bots[bot]
    options = game.read_options({"deals": 1})

    def first_move(seed, hands_of_others):
        state, view = game.start(4, options), game.observe(4, options, 0)
        dealt = state.draw(lambda _: Random(seed))
        hands = (dealt.hands[0], *(dealt.hands[it] for it in hands_of_others))
        for event in state.resolve(msgspec.structs.replace(dealt, hands=hands)):
            view.see(game.conceal(event, 0))
        return state.actor == 0 and play(turn_of(state, view, seed, options))

    for seed in range(20):
        assert len({first_move(seed, order) for order in ([1, 2, 3], [2, 3, 1], [3, 2, 1])}) == 1


@pytest.mark.parametrize(
    ("name", "players", "options", "games"),
    [("carcassonne", 2, {}, 3), ("dominoes", 4, {"deals": 200}, 1), ("guillotine", 4, {}, 3)],
)
def test_the_fitted_weights_beat_heuristic_with_no_search(name, players, options, games):
    game = find_game(name)
    bots = [partial(game.bots["search"], budget=1), *[game.bots["heuristic"]] * (players - 1)]
    scores = [scores_of(game, bots, seed, **options) for seed in range(games)]
    own, *others = (sum(it) * (-1 if game.lowest_wins else 1) for it in zip(*scores, strict=True))
    assert own > sum(others) / len(others)
