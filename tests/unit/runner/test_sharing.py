"""Whose trial comes next, and which job makes way for it."""

import time

import pytest

from parlour._store.stored_jobs import RunnerJob
from parlour_course.hand_ins.trial_queue import HALF_LIFE_SECONDS, Cost, in_order, with_running
from parlour_runner.preemption import Running, job_to_stop


def job(name, queued=0):
    """`ann2` is the trial of Ann's version 2, and `game` is no trial."""
    if name == "game":
        return RunnerJob(id=name, assignment_id="a", versions={"ann": 1, "bob": 1}, spec=object())
    return RunnerJob(id=name, assignment_id="a", versions={name[:3]: int(name[3:])}, queued=queued)


def trials(names):
    return [job(name, queued) for queued, name in enumerate(names.split())]


def order(names, **costs):
    return " ".join(trial.id for trial, _ in in_order(trials(names), costs))


def stopped(seconds_by_name, waiting, waited=0, unstoppable="", **costs):
    running = [
        Running(job(name), seconds, name != unstoppable)
        for name, seconds in seconds_by_name.items()
    ]
    costs = with_running(costs, [(each.job, each.seconds) for each in running if each.job.is_trial])
    queue = in_order([job(name) for name in waiting.split()], costs)
    at = job_to_stop(running, queue, costs, now=waited)
    return None if at is None else running[at].job.id


def test_accounts_that_have_cost_the_same_are_served_as_they_came():
    assert order("cat1 ann1 bob1", cat=0.3) == "cat1 ann1 bob1"


def test_an_accounts_newest_version_comes_first():
    assert order("ann9 ann10 ann11") == "ann11 ann10 ann9"


def test_one_accounts_many_versions_take_turns_with_the_others():
    assert order("ann1 ann2 ann3 bob1 bob2 cat1") == "ann3 bob2 cat1 ann2 bob1 ann1"


def test_an_account_that_has_cost_more_comes_later():
    assert order("ann1 bob1 cat1 cat2", ann=60, bob=2) == "cat2 bob1 cat1 ann1"


def test_a_trial_that_has_only_just_begun_already_counts():
    assert order("ann2 bob1", **with_running({}, [(job("ann1"), 0)])) == "bob1 ann2"


def test_a_cost_fades():
    assert Cost(60, time.time() - 2 * HALF_LIFE_SECONDS).now() == pytest.approx(15, rel=0.05)


def test_of_an_accounts_slow_builds_the_one_that_loses_least_makes_way():
    assert stopped({"ann1": 30, "ann2": 4}, "bob1") == "ann2"


def test_the_account_that_costs_most_makes_way():
    assert stopped({"ann1": 20, "cat1": 12}, "bob1") == "ann1"
    assert stopped({"ann1": 20, "cat1": 12}, "bob1", cat=60) == "cat1"


def test_a_game_makes_way_before_a_trial_unless_it_cannot_be_played_again():
    assert stopped({"ann1": 50, "game": 4}, "bob1") == "game"
    assert stopped({"ann1": 50, "game": 4}, "bob1", unstoppable="game") == "ann1"
    assert stopped({"game": 4}, "bob1", unstoppable="game") is None


def test_a_short_job_is_never_stopped():
    assert stopped({"ann1": 2, "game": 2}, "bob1", waited=100, ann=500) is None


def test_a_trial_counts_on_a_core_with_short_jobs_only_for_a_while():
    assert stopped({"ann1": 30, "cat1": 1}, "bob1", waited=7) is None
    assert stopped({"ann1": 30, "cat1": 1}, "bob1", waited=9) == "ann1"


def test_builds_of_a_few_seconds_do_not_undo_each_other():
    assert stopped({"ann1": 6, "cat1": 4}, "bob1 dan1", waited=100) is None


def test_an_account_with_more_versions_waiting_makes_way_sooner():
    assert stopped({"ann2": 4, "cat1": 6}, "ann1 bob1") == "ann2"


def test_an_account_that_has_cost_much_stops_nothing():
    assert stopped({"ann1": 50, "game": 50}, "bob1", waited=100, bob=11) is None


def test_an_older_version_does_not_stop_its_own_accounts_newest():
    assert stopped({"ann2": 6}, "ann1", waited=100) is None


def test_nothing_is_stopped_for_nobody():
    assert stopped({"ann1": 50}, "") is None
