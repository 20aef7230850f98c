"""When a long job must make way, so that a student's quick trial does not wait for it. No I/O.

The job is not lost: it is done again from its start. A trial's account is charged for its time
all the same, so a slow build soon stops getting ahead of anybody.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

LONG_SECONDS: Final = 3.0
"""A job that has run for less than this is never stopped."""
CHEAP_SECONDS: Final = 10.0
"""Only the trial of an account that has lately cost less than this can stop another job."""
PATIENCE_SECONDS: Final = 8.0
"""Until a trial has waited this long, it counts on the cores that have short jobs."""


class Running(NamedTuple):
    seconds: float
    cost: float
    """What its account has cost, with this job. It is infinite for a job that is no trial."""
    can_stop: bool


def job_to_stop(running: Sequence[Running], waiting_cost: float, waited: float) -> int | None:
    """Return the number of the job that makes way for the first waiting trial, if any does."""
    long = [at for at, job in enumerate(running) if job.seconds >= LONG_SECONDS]
    dearer = [at for at in long if running[at].can_stop and running[at].cost > waiting_cost]
    if waiting_cost >= CHEAP_SECONDS or not dearer:
        return None
    dearest = max(dearer, key=lambda at: (running[at].cost, -running[at].seconds))
    is_overdue = waited >= PATIENCE_SECONDS and running[dearest].cost >= CHEAP_SECONDS
    return dearest if len(long) == len(running) or is_overdue else None
