from random import Random

import pytest

from parlour import CHANCE, OVER, Ejected, IllegalMove, play_out, random_move
from parlour.verification import replay
from parlour_carcassonne import (
    CARCASSONNE,
    Claim,
    GameScored,
    RegionCompleted,
    SeatWithdrawn,
    Tile,
    TileDiscarded,
    TileDrawn,
)
from parlour_carcassonne.rules.text import picture
from parlour_carcassonne.rules.tiles import COUNTS, KINDS
from tests.support.games.carcassonne import game, lay, take


def refusal(state, move):
    with pytest.raises(IllegalMove) as refused:
        state.play(move)
    return refused.value.code


def test_the_box_has_72_tiles_10_pennants_and_6_cloisters():
    box = [KINDS[kind] for kind, count in COUNTS.items() for _ in range(count)]
    segments = [segment for tile in box for segment in tile]
    assert len(box) == 72
    assert sum(segment.pennant for segment in segments) == 10
    assert sum(segment.feature == "cloister" for segment in segments) == 6


def test_a_follower_on_a_city_of_two_tiles_scores_four_and_returns_at_once():
    state = game("E 0 -1 180 city:S")
    assert (state.scores(), state.supplies) == ((4, 0), [7, 7])


def test_a_pennant_counts_as_a_tile():
    assert game("F 0 -1 90 city:N", "E 0 -2 180").scores() == (8, 0)


def test_tied_players_each_score_a_road_in_full():
    state = game("U 1 0 0 road:E", "B 0 1 0", "B 1 1 0", "A 2 1 180 road:N", "A -1 0 270")
    assert take(state, "V 2 0 0")[-1].seats == (0, 1)
    assert state.scores() == (5, 5)


def test_a_cloister_scores_nine_when_a_diagonal_tile_surrounds_it():
    ring = "U 1 0 0", "U -1 0 0", "B 1 1 0", "B -1 1 0", "E 0 2 180", "E 1 2 180"
    state = game("B 0 1 0 cloister", *ring)
    assert state.scores() == (0, 0)
    take(state, "E -1 2 180")
    assert state.scores() == (9, 0)


@pytest.mark.parametrize(("position", "worth"), [("field:ENE", 3), ("field:ESE", 0)])
def test_a_field_scores_only_the_completed_cities_that_it_borders(position, worth):
    state = game(f"D 1 0 0 {position}", "E 0 -1 180")
    state.withdraw(1)
    assert state.scores() == (worth, 0)


def test_without_farmers_no_field_is_offered():
    state = game(farmers=False)
    lay(state, "U 1 0 0")
    assert state.legal() == ["pass", "follower road:E"]
    assert refusal(state, "follower field:NNW") == "follower-not-placeable"


def test_a_tile_that_fits_nowhere_is_discarded_and_the_same_seat_draws_again():
    state = game("E 0 -1 180")
    assert state.resolve(TileDrawn(1, "C")) == [TileDrawn(1, "C"), TileDiscarded("C")]
    assert (state.actor, state.draw(Random).seat) == (CHANCE, 1)


def test_the_game_ends_if_the_last_tile_is_discarded():
    state = game("E 0 -1 180")
    state.deck = "C"
    assert state.resolve(TileDrawn(1, "C"))[-1] == GameScored((0, 0))


@pytest.mark.parametrize("outcome", [TileDrawn(0, "U"), TileDrawn(1, "C"), TileDrawn(1, "AA")])
def test_a_draw_by_the_wrong_seat_or_of_a_tile_that_is_gone_is_impossible(outcome):
    with pytest.raises(IllegalMove):
        game("C 0 -1 0").resolve(outcome)


def test_the_referee_checks_each_step_of_a_turn_and_their_order():
    state = game("U 1 0 0 road:E")
    state.resolve(TileDrawn(1, "U"))
    assert refusal(state, "Tile 2 0 0") == "unknown-move"
    assert refusal(state, "pass") == refusal(state, "follower road:E") == "turn-order"
    for place in "1 0 0", "2 0 90", "2 1 0", "258 -1 0":
        assert refusal(state, f"tile {place}") == "tile-not-placeable"
    state.play("tile 2 0 0")
    assert refusal(state, "tile 3 0 0") == "turn-order"
    assert refusal(state, "follower road:E") == "follower-not-placeable"
    state.supplies[1] = 0
    assert refusal(state, "follower field:NNW") == "no-follower-left"


def test_an_ejected_seats_tile_stays_and_scores_for_others_while_its_followers_go():
    state = game("U 1 0 0 road:E", "F 0 -1 90 city:N", "B 0 1 0", players=3)
    lay(state, "E 0 -2 180")
    assert state.withdraw(0) == [
        SeatWithdrawn(0, (Claim(0, 1, 0, "road:E"),)),
        RegionCompleted("city", 8, (1,), (Claim(1, 0, -1, "city:N"),)),
    ]
    lay(state, "U 2 0 0")
    assert (state.actor, "follower road:E" in state.legal()) == (1, True)


def test_a_tile_in_an_ejected_seats_hand_goes_to_the_next_and_the_last_seat_left_ends_the_game():
    state = game(players=3)
    state.resolve(TileDrawn(0, "X"))
    state.withdraw(0)
    assert (state.actor, state.drawn) == (1, "X")
    assert state.withdraw(2)[-1] == GameScored((0, 0, 0))
    assert state.actor == OVER


@pytest.mark.parametrize("seed", range(20))
def test_a_view_and_a_replay_keep_up_with_ejections_at_any_moment(seed):
    rng, state, events = Random(seed), CARCASSONNE.new(5), []
    view = CARCASSONNE.observe(5, CARCASSONNE.options(), None)
    while state.actor != OVER:
        if state.actor == CHANCE:
            news = state.resolve(state.draw(lambda _: rng))
        elif rng.random() < (0.02 if state.deck else 0.5):
            seat = rng.choice([it for it in range(5) if it not in state.withdrawn])
            news = [Ejected(seat, "crash"), *state.withdraw(seat)]
        else:
            news = state.play(random_move(state.legal(), rng))
        for event in news:
            view.see(event)
        events += news
        twin = view.imagine(rng)
        for fact in "actor", "drawn", "deck", "totals", "supplies":
            assert getattr(twin, fact) == getattr(state, fact)
        assert twin.legal() == state.legal()
    replay(CARCASSONNE.new(5), events)


def test_playing_a_copy_out_leaves_the_original_alone():
    turns = "B 0 1 0 cloister", "F 0 -1 90 city:N"
    state = game(*turns)
    play_out(state.copy(), Random(0))
    assert play_out(state, Random(1)) == play_out(game(*turns), Random(1))


def test_a_tile_is_drawn_as_it_lies_with_its_follower():
    assert picture(Tile("O", 0, 0, 0)) == ["████·", "█*┌──", "··│··"]
    assert picture(Tile("D", 0, 0, 90), Claim(3, 0, 0, "road:N")) == ["··3··", "··│·█", "··│··"]
