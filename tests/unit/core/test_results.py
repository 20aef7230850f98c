"""A result has one meaning, whoever reports it."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import UNSET, to_builtins
from msgspec.structs import replace

from parlour import ParlourError, Record, SeatResult, random_move, verify
from parlour._protocol.following import GameFollower
from parlour._referee.journal import Attendee, Seating
from parlour._referee.outbox import ending
from parlour._store.stored_games import summarise
from parlour.messages.games import GameEnded
from parlour.messages.results import Results
from parlour.messages.tables import TimeControl
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.standings.measure import Measure
from parlour_arena.standings.tally import Tally
from parlour_carcassonne.library.adapter import final_message
from parlour_carcassonne.library.graph import COLOURS
from parlour_tables.results.ratings import Standing, credit, rated_finishes
from parlour_web.gateway.live_game import LiveGame
from parlour_web.pages.replay import replay_data
from tests.support.tables import NAMES, answer, begin, finish
from tests.unit.arena.building import terms

TABLES = [
    ("dominoes", 4, {"deals": 1}),
    ("tarot", 4, {"deals": 1}),
    ("holdem", 3, {"hands": 2}),
    ("carcassonne", 3, {}),
]


def change_seat(referee, seat, **fields):
    seating = referee.match.seating
    seats = [*seating.seats]
    seats[seat] = Attendee(seats[seat].name, **fields)
    referee.reseat(replace(seating, seats=seats), 0)


def stop(referee, by):
    referee.reseat(replace(referee.match.seating, closed=True, stopped_by=by), 0)


MISHAPS = {
    "crash": lambda referee, seat: referee.breach(NAMES[seat], referee.match.turn, "crash", "", 0),
    "stand up": lambda referee, seat: change_seat(referee, seat, away=True),
    "boot": lambda referee, seat: change_seat(referee, seat, away=True, absence="booted"),
    "come back": change_seat,
    "time out": lambda referee, _: referee.tick(1000),
    "stop": lambda referee, seat: stop(referee, NAMES[seat]),
}


def outcomes(record):
    return [(seat.outcome, seat.cause) for seat in record.result().seats]


def play_with(table, strict, mishaps, seed):
    referee, rng = begin(*table, strict=strict, rated=True, secret=str(seed)), Random(seed)
    for moves, mishap, seat in [*mishaps, (10_000, "come back", None)]:
        for _ in range(moves):
            if referee.record is None:
                answer(referee, random_move(referee.match.state.legal(), rng))
        if seat is not None:
            MISHAPS[mishap](referee, seat)
    return referee


@settings(max_examples=150)
@given(
    st.sampled_from(TABLES),
    st.booleans(),
    st.lists(
        st.tuples(st.integers(0, 6), st.sampled_from(list(MISHAPS)), st.integers(0, 2)), max_size=4
    ),
    st.integers(0, 1000),
)
def test_every_account_of_who_won_is_the_records(table, strict, mishaps, seed):
    referee = play_with(table, strict, mishaps, seed)
    record = Record.from_json(referee.record.to_json())
    verify(record)
    result, (game, players, options) = record.result(), table
    told = [it for _, it in referee.take_messages() if isinstance(it, GameEnded)]
    assert all(message.result == result for message in told)
    assert (
        record.copy_for(0).result()
        == summarise(record).result
        == replay_data(record).result
        == result
    )

    news = ending(record, None, 0)
    page = LiveGame(GameFollower("game", None, print), news.setup)
    assert page.show(replace(news, events=to_builtins(news.events)), 0).result == result

    tally, before = Tally(record), dict.fromkeys(record.players, Standing())
    stats = before | credit(game, rated_finishes(summarise(record), None), before)
    for seat, own in enumerate(result.seats):
        counts = [int(own.outcome == it) for it in ("win", "loss", "tie", "forfeit")]
        assert stats[NAMES[seat]].results == Results(*counts)
        assert [tally.outcomes[seat][it] for it in ("win", "loss", "tie", "forfeit")] == counts

    # In a tournament and under an administrator, a player can only be ejected.
    if not record.absences and not record.aborted:
        outcome = Outcome.of(Fixture(0, 0, tuple(range(players))), record)
        assert set(outcome.forfeits) == {
            seat for seat, it in enumerate(result.seats) if it.outcome == "forfeit"
        }
        if game == "carcassonne":
            earned = Measure(terms(players, game, players, options=options)).earned(outcome)
            named = final_message(record.scores, list(outcome.forfeits)).partition(":")[0].lower()
            for seat, own in enumerate(result.seats):
                assert (
                    (earned[seat] > 0)
                    == (COLOURS[seat] in named)
                    == (own.outcome in ("win", "tie"))
                )


def test_one_who_stands_up_before_moving_forfeits_whatever_the_substitute_scores():
    referee = begin("carcassonne", 2, strict=False)
    change_seat(referee, 0, away=True)
    record = finish(referee)
    assert record.result().seats[0] == SeatResult("forfeit", 2, None, "stood-up")
    assert len(record.by_substitute) == record.substituted[0] > 0
    old = replace(record, absences=UNSET, by_substitute=UNSET, timed_out=UNSET)
    assert "absences" not in json.loads(old.to_json())
    assert old.result() == record.result()


def test_a_deal_that_all_pass_is_a_tie():
    assert outcomes(finish(begin("tarot", options={"deals": 1}))) == [("tie", None)] * 4


@pytest.mark.parametrize(("strict", "cause"), [(True, "stood-up"), (False, None)])
def test_one_substituted_move_is_a_forfeit_between_bots_but_not_between_people(strict, cause):
    referee = begin(strict=strict)
    change_seat(referee, 0, away=True)
    answer(referee)
    change_seat(referee, 0)
    assert finish(referee).result().seats[0].cause == cause


def test_an_aborted_game_counts_only_against_whoever_stopped_it_or_was_ejected():
    referee = begin(strict=False)
    referee.breach("dan", 0, "crash", "", 0)
    change_seat(referee, 0, away=True)
    stop(referee, "bob")
    expected = [(None, None), ("forfeit", "stopped"), (None, None), ("forfeit", "ejected")]
    assert outcomes(referee.record) == expected


def test_an_absent_entrant_forfeits_under_its_own_name():
    seats = [Attendee("ann", away=True, absence="absent"), Attendee("bob")]
    record = finish(begin("holdem", 2, {"hands": 2}, Seating(seats)))
    assert (record.players[0], outcomes(record)) == ("ann", [("forfeit", "absent"), ("win", None)])


def test_a_record_says_which_moves_were_made_for_a_player_and_why():
    referee = begin(strict=False, time=TimeControl(1, 0, 0))
    answer(referee)
    referee.tick(5)
    change_seat(referee, referee.match.state.actor, away=True)
    answer(referee)
    stop(referee, None)
    assert (referee.record.timed_out, referee.record.by_substitute) == ([1], [2])
    with pytest.raises(ParlourError, match="do not add up"):
        verify(replace(referee.record, timed_out=[0]))
