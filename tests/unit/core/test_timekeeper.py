import time

from parlour._engine.timekeeper import TICK_SECONDS, TickStatus, Timekeeper


def test_a_move_is_timed_by_its_place_in_the_queue_not_by_when_it_is_read():
    keeper, start = Timekeeper(), time.monotonic()
    assert keeper.tick(start, start) is TickStatus.ON_TIME
    assert keeper.time_of(start + 0.01) == start + 0.01
    assert keeper.time_of(start + 30) == start + TICK_SECONDS


def test_late_ticks_time_nobody_out_and_the_first_prompt_one_restarts_the_turns():
    keeper, start = Timekeeper(), time.monotonic()
    verdicts = [keeper.tick(start + sent, start + 2) for sent in (0.1, 0.9, 1.5, 1.9)]
    assert verdicts == [
        TickStatus.STALLED,
        TickStatus.STALLED,
        TickStatus.RECOVERED,
        TickStatus.ON_TIME,
    ]


def test_a_gap_between_ticks_is_an_outage():
    keeper, later = Timekeeper(), time.monotonic() + 5
    assert keeper.tick(later, later) is TickStatus.RECOVERED
