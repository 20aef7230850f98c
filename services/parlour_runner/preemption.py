"""When a long job must make way, so that a student's quick trial does not wait for it. No I/O.

The job is not lost: it is done again from its start. A trial's account is charged for its time
all the same, so a slow build soon stops getting ahead of anybody.
"""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Final, NamedTuple

from parlour._store.stored_jobs import RunnerJob
from parlour_course.hand_ins.trial_queue import ASSUMED_SECONDS, Waiting, owner_of

LONG_SECONDS: Final = 3.0
"""A job that has run for less than this is never stopped."""
CHEAP_SECONDS: Final = 10.0
"""An account that costs less than this may stop another's job, and its own is never stopped.

Otherwise a class whose builds all take a few seconds would keep undoing each other's work.
"""
PATIENCE_SECONDS: Final = 8.0
"""Until a trial has waited this long, it counts on the cores that have short jobs."""


class Running(NamedTuple):
    job: RunnerJob
    seconds: float
    can_stop: bool = True


def job_to_stop(
    running: Sequence[Running], queue: Sequence[Waiting], costs: Mapping[str, float], now: float
) -> int | None:
    """Return the number of the job that makes way for the first trial of the queue, if any does.

    `running` has a job for each core, and `costs` includes what those have taken so far.
    """
    if not queue or queue[0].cost >= CHEAP_SECONDS:
        return None
    first = queue[0].trial
    is_blocked = all(each.seconds >= LONG_SECONDS for each in running)
    if not is_blocked and now - first.queued < PATIENCE_SECONDS:
        return None
    choices = [
        (cost, -seconds, at)
        for at, (job, seconds, can_stop) in enumerate(running)
        if can_stop
        and seconds >= LONG_SECONDS
        and not (job.is_trial and owner_of(job) == owner_of(first))
        and (cost := _cost_of(job, queue, costs)) >= CHEAP_SECONDS
    ]
    return max(choices)[-1] if choices else None


def _cost_of(job: RunnerJob, queue: Sequence[Waiting], costs: Mapping[str, float]) -> float:
    """Return what a job's account costs, with its waiting trials. Games make way before trials."""
    if not job.is_trial:
        return inf
    waiting = sum(owner_of(trial) == owner_of(job) for trial, _ in queue)
    return costs[owner_of(job)] + ASSUMED_SECONDS * waiting
