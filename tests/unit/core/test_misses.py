"""Turns that run out at a lenient table."""

import msgspec

from parlour._referee.journal import Entry
from parlour._referee.outbox import ending
from parlour._referee.referee import Referee
from parlour.messages.games import YourTurn
from tests.support.tables import answer, begin, finish


def run_out(referee):
    referee.clock.start(0)
    referee.tick(10**6)


def test_a_tile_and_its_follower_are_one_missed_turn_even_across_a_takeover():
    referee, journal = begin("carcassonne", strict=False), []
    while not referee.match.ejections:
        run_out(referee) if referee.match.state.actor == 0 else answer(referee)
        journal += referee.take_entries()
        referee = Referee(
            referee.match.spec, msgspec.convert(msgspec.to_builtins(journal), list[Entry])
        )
        referee.resume()
    assert len(referee.match.timed_out_events) == 4


def test_the_news_names_the_moves_that_the_clock_made():
    referee = begin(strict=False)
    number = referee.match.turn
    referee.take_messages()
    run_out(referee)
    [turn] = [it for _, it in referee.take_messages() if isinstance(it, YourTurn)]
    record = finish(referee)
    assert turn.timed_out == ending(record, None, 0).timed_out == [number]
    assert ending(record, None, number + 1).timed_out == []
