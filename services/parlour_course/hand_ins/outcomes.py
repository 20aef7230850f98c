"""What a trial's verdict, or a finished game, does to a student's hand-ins."""

from datetime import UTC, datetime
from typing import Literal

from msgspec.structs import replace

from parlour import Record
from parlour._store.stored_jobs import RunnerJob
from parlour._store.transaction import Transaction
from parlour.messages.submissions import LoggedGame
from parlour_course.assignments.stored import load_assignment
from parlour_course.hand_ins import logs
from parlour_course.hand_ins.stored import StoredHandIns
from parlour_course.hand_ins.work import Work


async def note_trial(
    transaction: Transaction, job: RunnerJob, fault: str | None, log_text: str
) -> None:
    """A version whose trial found no fault is accepted."""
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
    """Keep what each bot printed for each of its authors, unless it has been erased."""
    faults = {record.players[fault.seat]: fault.contract for fault in record.ejections}
    assignment, ended = await load_assignment(transaction, job.assignment_id), datetime.now(UTC)
    for seated, text in texts.items():
        work = assignment and await Work.load(transaction, assignment, seated)
        version, fault = job.versions[seated], faults.get(seated)
        game = LoggedGame(record.id, record.game, version, ended, fault, job.assignment_id)
        for member in work.members if work and work.places else ():
            await logs.keep_log(transaction, member, game, text)


async def _give_verdict(
    transaction: Transaction,
    job: RunnerJob,
    verdict: str,
    log_text: str,
    at_fault: Literal["bot", "hall"] | None,
) -> None:
    [(owner, version)] = job.versions.items()
    stored = await StoredHandIns.load(transaction, job.assignment_id, owner)
    if version > len(stored.versions):
        return  # it was erased meanwhile
    stored.versions[version - 1] = replace(
        stored.versions[version - 1],
        state="failed" if at_fault else "accepted",
        verdict=verdict,
        is_halls_fault=at_fault == "hall",
    )
    stored.save(transaction)
    logs.keep_text(transaction, stored.trial_log(version), log_text)
