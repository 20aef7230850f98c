"""Claiming the runner's jobs, and storing what came of them."""

import time
from collections.abc import Set
from datetime import UTC, datetime
from typing import Final, Literal

from msgspec.structs import replace

from parlour._protocol.internal_messages import Wake
from parlour._protocol.routes import to_service
from parlour._store.store import Store
from parlour._store.stored_games import close_game
from parlour._store.stored_jobs import CLAIMS, JOBS, RunnerJob, all_jobs
from parlour._store.transaction import Transaction
from parlour.messages.submissions import LoggedGame
from parlour.record import Record
from parlour_course import ladder
from parlour_course.hand_ins import logs
from parlour_course.hand_ins.stored import StoredHandIns, trial_id
from parlour_runner.order import Finished, GivenUp

ATTEMPTS_BEFORE_VERDICT: Final = 3
"""After this many, the student is told that the hall has failed. The trial is still owed."""


async def due_jobs(store: Store, runner_started: float) -> list[RunnerJob]:
    """Return the jobs to do: trials first, since a person waits for each, and the ladder last.

    A trial that the hall keeps failing waits twice as long each time, or for a new runner.
    """
    due = (
        job
        for job in await all_jobs(store)
        if not job.attempts
        or job.queued < runner_started
        or job.queued + 2 ** min(job.attempts - 1, 30) < time.time()
    )
    return sorted(due, key=lambda job: (job.spec is not None, job.is_ladder, job.queued))


async def claim(job_id: str, replica: str, others: Set[str], transaction: Transaction) -> bool:
    """Claim a job for this replica, unless one of the `others`, which are alive, has it."""
    await transaction.prefetch([(JOBS, job_id), (CLAIMS, job_id)])
    job = await transaction.get(JOBS, job_id, RunnerJob)
    claimant = await transaction.get(CLAIMS, job_id, str)
    if job is None or claimant in others:
        return False
    if claimant not in (None, replica) and job.spec is None:
        transaction.delete(CLAIMS, job_id)
        await _put_back(transaction, job, GivenUp("the runner stopped during the trial"))
        return False
    transaction.put(CLAIMS, job_id, replica)
    return True


async def settle(
    job_id: str, replica: str, report: Finished | GivenUp, transaction: Transaction
) -> None:
    """Store a job's result. It stops being owed in the same commit, so it counts once."""
    if await transaction.get(CLAIMS, job_id, str) != replica:
        return
    transaction.delete(CLAIMS, job_id)
    if (job := await transaction.get(JOBS, job_id, RunnerJob)) is None:
        return  # its tournament was cancelled
    if isinstance(report, GivenUp):
        await _put_back(transaction, job, report)
        return
    transaction.delete(JOBS, job_id)
    if report.record is None:
        await _settle_trial(transaction, job, report)
    else:
        await _settle_game(transaction, job, Record.from_json(report.record), report.logs)


async def _put_back(transaction: Transaction, job: RunnerJob, report: GivenUp) -> None:
    failures = job.failures + report.did_not_build
    attempts = job.attempts + report.attempts if job.spec is None else 0
    again = replace(job, failures=failures, attempts=attempts, queued=time.time())
    transaction.put(JOBS, job.id, again)
    if attempts >= ATTEMPTS_BEFORE_VERDICT and report.attempts:
        verdict = (
            f"the fault is the hall's, not the bot's: {report.reason}. Tell the operator. "
            "This version keeps its time, and the hall will try it again"
        )
        await _give_verdict(transaction, job, verdict, verdict, "hall")


async def _settle_trial(transaction: Transaction, job: RunnerJob, report: Finished) -> None:
    verdict = report.fault or "it kept every contract in every seat"
    text = "".join(report.logs.values())
    await _give_verdict(transaction, job, verdict, text, "bot" if report.fault else None)


async def _give_verdict(
    transaction: Transaction,
    job: RunnerJob,
    verdict: str,
    log_text: str,
    at_fault: Literal["bot", "hall"] | None,
) -> None:
    [(owner, version)] = job.versions.items()
    stored = await StoredHandIns.load(transaction, job.game, owner)
    if version > len(stored.versions):
        return  # it was erased meanwhile
    tried = stored.versions[version - 1] = replace(
        stored.version(version),
        state="failed" if at_fault else "accepted",
        verdict=verdict,
        is_halls_fault=at_fault == "hall",
    )
    if not at_fault:
        stored.choose(version, tried.submitted)
    stored.save(transaction)
    logs.keep_text(transaction, owner, trial_id(job.game, version), log_text)


async def _settle_game(
    transaction: Transaction, job: RunnerJob, record: Record, texts: dict[str, str]
) -> None:
    assert job.spec is not None
    close_game(transaction, job.spec, record)
    transaction.post(to_service(job.spec.report_to), Wake())
    faults = {record.players[fault.seat]: fault.contract for fault in record.ejections}
    for owner, text in texts.items():
        ended, version = datetime.now(UTC), job.versions[owner]
        if (await StoredHandIns.load(transaction, job.game, owner)).versions:
            game = LoggedGame(record.id, job.game, version, ended, faults.get(owner))
            await logs.keep_log(transaction, owner, game, text)
    if job.is_ladder:
        await ladder.count_game(transaction, job, record)
