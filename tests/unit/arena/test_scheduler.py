from collections import Counter
from random import Random

import msgspec

from parlour._referee.referee import Referee
from parlour_arena.schedule.scheduler import REST_SECONDS, TIMEOUTS_BEFORE_REST, Scheduler
from tests.unit.arena.building import outcome, terms


def scheduler_for(entrants=8, deals=30, **others):
    return Scheduler.create("t", terms(entrants, deals=deals, **others), "seed")


def end(scheduler, fixture, now=0, **others):
    ended = outcome(fixture.deal, fixture.table, fixture.seats, [0] * 4, **others)
    scheduler.count(ended, now)
    return ended


def play_all(scheduler, **who):
    rng, ended = Random(1), []
    while not scheduler.is_done:
        scheduler.begin(0, 10, 2, **who)
        busy = Counter(it for fixture in scheduler.playing.values() for it in fixture.present)
        assert len(scheduler.playing) <= 10
        assert max(busy.values(), default=0) <= 2
        ended.append(end(scheduler, rng.choice(list(scheduler.playing.values()))))
    return ended


def every_game(scheduler):
    tables = range(scheduler.schedule.games_per_deal)
    return [(deal, table) for deal in range(scheduler.deals) for table in tables]


def games_of(outcomes):
    return sorted((it.deal, it.table) for it in outcomes)


def test_every_game_is_played_once_within_the_limits_in_whatever_order_they_end():
    scheduler = scheduler_for(30)
    assert games_of(play_all(scheduler)) == every_game(scheduler)
    assert scheduler.played == scheduler.games


def test_it_resumes_from_any_outcomes_with_no_game_lost_or_repeated():
    first = Random(2).sample(play_all(scheduler_for()), 25)
    scheduler = scheduler_for()
    scheduler.resume(first)
    assert games_of(first + play_all(scheduler)) == every_game(scheduler)


def test_it_survives_being_stored():
    scheduler = scheduler_for()
    end(scheduler, scheduler.begin(0, 10, 2, absent={1})[0], forfeits={0: "timeout"})
    assert msgspec.json.decode(msgspec.json.encode(scheduler), type=Scheduler) == scheduler


def test_the_tables_of_a_deal_share_a_secret_that_no_other_deal_has():
    scheduler = scheduler_for()
    secrets = {(it.deal, scheduler.game_spec(it).secret) for it in scheduler.begin(0, 10, 5)}
    assert len(secrets) == len({secret for _, secret in secrets}) == 5


def test_a_house_bot_sits_for_an_absent_entrant_and_the_games_of_an_awaited_one_are_put_off():
    scheduler = scheduler_for()
    begun = scheduler.begin(0, 100, 100, absent={0}, awaited={0, 1})
    assert not any(1 in fixture.seats for fixture in begun)
    fixture = next(fixture for fixture in begun if 0 in fixture.seats)
    [seat] = fixture.absent
    assert fixture.seats[seat] == 0
    assert scheduler.game_spec(fixture).seating.seats[seat].name == "e0"
    assert Referee(scheduler.game_spec(fixture)).match.house_bot(seat) == "heuristic"


def test_an_entrant_that_keeps_timing_out_sits_out_for_longer_each_time():
    scheduler = scheduler_for(4, method="rotation")

    def is_seated(now, times_out=True):
        [fixture] = scheduler.begin(now, 1, 1)
        end(
            scheduler,
            fixture,
            now,
            forfeits={fixture.seats.index(0): "timeout"} if times_out else {},
        )
        return 0 in fixture.present

    assert [is_seated(0) for _ in range(TIMEOUTS_BEFORE_REST + 1)] == [
        True
    ] * TIMEOUTS_BEFORE_REST + [False]
    times = [REST_SECONDS - 1, REST_SECONDS, 3 * REST_SECONDS - 1]
    assert [is_seated(now) for now in times] == [False, True, False]
    assert is_seated(3 * REST_SECONDS, times_out=False)
    assert [is_seated(3 * REST_SECONDS) for _ in range(TIMEOUTS_BEFORE_REST)] == [
        True
    ] * TIMEOUTS_BEFORE_REST


def test_cut_short_it_finishes_the_deals_that_have_begun():
    scheduler = scheduler_for(4, method="rotation")
    first = [end(scheduler, fixture) for fixture in scheduler.begin(0, 5, 5)]
    scheduler.cut_short()
    assert games_of(first + play_all(scheduler)) == every_game(scheduler)
    assert scheduler.games == 8
