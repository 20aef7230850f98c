"""Claiming the runner's jobs, and storing what came of them."""

import time
from collections.abc import Set
from typing import Final

from msgspec.structs import replace

from parlour import Record
from parlour._protocol.internal_messages import Wake
from parlour._protocol.routes import to_service
from parlour._store import stored_jobs
from parlour._store.store import Store
from parlour._store.stored_games import close_game
from parlour._store.stored_jobs import RunnerJob
from parlour._store.transaction import Transaction
from parlour.messages.arena import ARENA
from parlour_course import ladder
from parlour_course.hand_ins import outcomes, trial_queue
from parlour_course.marks.playing import PlayedBlock
from parlour_course.marks.stored import save_block
from parlour_runner.order import Finished, GivenUp, Report

ATTEMPTS_BEFORE_VERDICT: Final = 3
"""After this many, the student is told that the hall has failed. The trial is still owed."""


async def due_jobs(store: Store, runner_started: float) -> list[RunnerJob]:
    """Return the jobs to do, with the ladder's last. `trial_queue` puts the trials in order.

    A trial that the hall keeps failing waits twice as long each time, or for a new runner.
    """
    due = (
        job
        for job in await stored_jobs.all_jobs(store)
        if not job.attempts
        or job.queued < runner_started
        or job.queued + 2 ** min(job.attempts - 1, 30) < time.time()
    )
    return sorted(due, key=lambda job: (job.is_ladder, job.queued))


async def claim(job_id: str, replica: str, others: Set[str], transaction: Transaction) -> bool:
    """Claim a job for this replica, unless one of the `others`, which are alive, has it."""
    job, claimant = await stored_jobs.load_job(transaction, job_id)
    if job is None or claimant in others:
        return False
    if claimant not in (None, replica) and job.is_trial:
        await _put_back(transaction, job, GivenUp("the runner stopped during the trial"))
        return False
    stored_jobs.claim_job(transaction, job_id, replica)
    return True


async def settle(
    job_id: str, replica: str, seconds: float, report: Report, transaction: Transaction
) -> None:
    """Store the result of a job that took `seconds`, and drop the job in the same commit."""
    job, claimant = await stored_jobs.load_job(transaction, job_id)
    if claimant != replica:
        return
    if job is None:  # it was cancelled, and only the claim is left
        stored_jobs.drop_job(transaction, job_id)
        return
    if job.is_trial:
        await trial_queue.charge(transaction, trial_queue.owner_of(job), seconds)
    if isinstance(report, GivenUp):
        await _put_back(transaction, job, report)
    elif isinstance(report, PlayedBlock):
        stored_jobs.drop_job(transaction, job.id)
        await save_block(transaction, job.marking_id, report)
        transaction.post(to_service(ARENA), Wake())
    else:
        await _finish(transaction, job, report)


async def _put_back(transaction: Transaction, job: RunnerJob, report: GivenUp) -> None:
    failures = job.failures + report.did_not_build
    attempts = job.attempts + report.attempts if job.is_trial else 0
    again = replace(job, failures=failures, attempts=attempts, queued=time.time())
    stored_jobs.put_job_back(transaction, again)
    if attempts >= ATTEMPTS_BEFORE_VERDICT and report.attempts:
        await outcomes.note_halls_fault(transaction, job, report.reason)


async def _finish(transaction: Transaction, job: RunnerJob, report: Finished) -> None:
    stored_jobs.drop_job(transaction, job.id)
    if report.record is None:
        await outcomes.note_trial(transaction, job, report.fault, "".join(report.logs.values()))
        return
    assert job.spec is not None
    record = Record.from_json(report.record)
    close_game(transaction, job.spec, record)
    transaction.post(to_service(job.spec.report_to), Wake())
    await outcomes.keep_game_logs(transaction, job, record, report.logs)
    if job.is_ladder:
        await ladder.count_game(transaction, job, record)
