"""Claiming the runner's jobs, and storing what came of them.

claims:runner   hash  job -> the replica that does it. A dead replica's claim is void.
"""

from collections.abc import Set
from datetime import UTC, datetime
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour._protocol import to_service
from parlour._service import (
    JOBS,
    RunnerJob,
    Store,
    StoredHandIns,
    Transaction,
    Wake,
    close_game,
    trial_id,
)
from parlour.messages.submissions import LoggedGame
from parlour.record import Record
from parlour_runner import ladder, logs
from parlour_runner.worker_messages import Finished, GivenUp

CLAIMS: Final = "claims:runner"

_jobs: Final = msgspec.json.Decoder(RunnerJob)


async def owed_jobs(store: Store) -> list[RunnerJob]:
    """Trials first, since a person waits for each, and the ladder last."""
    jobs = map(_jobs.decode, (await store.fields(JOBS)).values())
    return sorted(jobs, key=lambda it: (it.spec is not None, it.is_ladder, it.queued))


async def claim(job_id: str, replica: str, others: Set[str], transaction: Transaction) -> bool:
    """`others` are the replicas whose claims stand."""
    await transaction.prefetch([(JOBS, job_id), (CLAIMS, job_id)])
    is_owed = await transaction.get(JOBS, job_id, msgspec.Raw) is not None
    if not is_owed or await transaction.get(CLAIMS, job_id, str) in others:
        return False
    transaction.put(CLAIMS, job_id, replica)
    return True


async def settle(
    job_id: str, replica: str, report: Finished | GivenUp, transaction: Transaction
) -> None:
    """The job leaves the list in the commit that stores its result, so it counts once."""
    if await transaction.get(CLAIMS, job_id, str) != replica:
        return
    transaction.delete(CLAIMS, job_id)
    if (job := await transaction.get(JOBS, job_id, RunnerJob)) is None:
        return  # its tournament was cancelled
    if isinstance(report, GivenUp):
        failures = job.failures + report.did_not_build
        again = replace(job, failures=failures, queued=datetime.now(UTC).timestamp())
        transaction.put(JOBS, job_id, again)
        return
    transaction.delete(JOBS, job_id)
    if report.record is None:
        await _settle_trial(transaction, job, report)
    else:
        await _settle_game(transaction, job, Record.from_json(report.record), report.logs)


async def _settle_trial(transaction: Transaction, job: RunnerJob, report: Finished) -> None:
    [(owner, version)] = job.versions.items()
    stored = await StoredHandIns.load(transaction, job.game, owner)
    if version > len(stored.versions):
        return  # it was erased meanwhile
    tried = stored.versions[version - 1]
    if report.fault:
        stored.versions[version - 1] = replace(tried, state="failed", verdict=report.fault)
    else:
        verdict = "it kept every contract in every seat"
        stored.versions[version - 1] = replace(tried, state="accepted", verdict=verdict)
        stored.choose(version, tried.submitted)
    stored.save(transaction)
    logs.keep_text(transaction, owner, trial_id(job.game, version), report.logs[owner])


async def _settle_game(
    transaction: Transaction, job: RunnerJob, record: Record, texts: dict[str, str]
) -> None:
    assert job.spec is not None
    close_game(transaction, job.spec, record)
    transaction.post(to_service(job.spec.report_to), Wake())
    faults = {record.players[it.seat]: it.contract for it in record.ejections}
    for owner, text in texts.items():
        ended, version = datetime.now(UTC), job.versions[owner]
        if (await StoredHandIns.load(transaction, job.game, owner)).versions:
            game = LoggedGame(record.id, job.game, version, ended, faults.get(owner))
            await logs.keep_log(transaction, owner, game, text)
    if job.is_ladder:
        await ladder.count_game(transaction, job, record)
