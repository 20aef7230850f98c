"""What a trial's verdict, or a finished game, does to a student's hand-ins."""

from datetime import UTC, datetime
from typing import Literal

from msgspec.structs import replace

from parlour import Record
from parlour._store.stored_jobs import RunnerJob
from parlour._store.transaction import Transaction
from parlour.messages.submissions import LoggedGame
from parlour_course.hand_ins import logs
from parlour_course.hand_ins.stored import StoredHandIns, trial_id


async def note_trial(
    transaction: Transaction, job: RunnerJob, fault: str | None, log_text: str
) -> None:
    """A version whose trial found no fault is accepted, and becomes the active one."""
    verdict = fault or "it kept every contract in every seat"
    await _give_verdict(transaction, job, verdict, log_text, "bot" if fault else None)


async def note_halls_fault(transaction: Transaction, job: RunnerJob, reason: str) -> None:
    verdict = (
        f"the fault is the hall's, not the bot's: {reason}. Tell the operator. "
        "This version keeps its time, and the hall will try it again"
    )
    await _give_verdict(transaction, job, verdict, verdict, "hall")


async def keep_game_logs(
    transaction: Transaction, job: RunnerJob, record: Record, texts: dict[str, str]
) -> None:
    """Keep the text that each account's bot printed, unless its hand-ins have been erased."""
    faults = {record.players[fault.seat]: fault.contract for fault in record.ejections}
    for owner, text in texts.items():
        ended, version = datetime.now(UTC), job.versions[owner]
        if (await StoredHandIns.load(transaction, job.game, owner)).versions:
            game = LoggedGame(record.id, job.game, version, ended, faults.get(owner))
            await logs.keep_log(transaction, owner, game, text)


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
