"""The work that the runner is owed.

owed:runner          hash  a game's id, or a trial's -> its RunnerJob
claims:runner        hash  job -> the replica that does it. A dead replica's claim is void.
"""

import time
from typing import Any, Final

import msgspec

from parlour._protocol.internal_messages import Wake
from parlour._protocol.routes import to_all_replicas
from parlour._referee.blocks import Block
from parlour._referee.journal import GameSpec
from parlour._store.store import Store
from parlour._store.stored_games import owed_key
from parlour._store.transaction import Transaction
from parlour.messages.submissions import RUNNER

JOBS: Final = owed_key(RUNNER)
CLAIMS: Final = "claims:runner"


class RunnerJob(msgspec.Struct, frozen=True, kw_only=True):
    """A game with handed-in bots in it, or a block of a marking, or else the trial of one bot."""

    id: str
    assignment_id: str = msgspec.field(name="game")
    """Format 2 stored the game here, which is also the id of its first assignment."""
    versions: dict[str, int]
    """The version that each account plays. Any other account at the table has a connected bot.

    A trial has the number among the account's own versions, and a game that among its team's.
    """
    spec: GameSpec | None = None
    limits: dict[str, Any] | None = None
    """The sandbox's limits, if they are not the assignment's present ones."""
    block: Block | None = None
    marking_id: str = ""
    is_ladder: bool = False
    queued: float = msgspec.field(default_factory=time.time)
    failures: int = 0
    """How often a runner could not build one of its bots."""
    attempts: int = 0
    """How often a trial gave no verdict because of a fault of the hall's."""
    format: int = 1

    @property
    def is_trial(self) -> bool:
        return self.spec is None and self.block is None


def queue_job(transaction: Transaction, job: RunnerJob) -> None:
    transaction.put(JOBS, job.id, job)
    if all(route != to_all_replicas(RUNNER) for route, _ in transaction.posts):
        transaction.post(to_all_replicas(RUNNER), Wake())


async def add_job(store: Store, job: RunnerJob) -> None:
    """Add a job that a runner has made for itself, so no other needs waking."""
    await store.redis.hset(JOBS, job.id, msgspec.json.encode(job))


async def load_job(transaction: Transaction, job_id: str) -> tuple[RunnerJob | None, str | None]:
    """Return a job, and the replica that has claimed it."""
    await transaction.prefetch([(JOBS, job_id), (CLAIMS, job_id)])
    job = await transaction.get(JOBS, job_id, RunnerJob)
    return job, await transaction.get(CLAIMS, job_id, str)


def claim_job(transaction: Transaction, job_id: str, replica: str) -> None:
    transaction.put(CLAIMS, job_id, replica)


def put_job_back(transaction: Transaction, job: RunnerJob) -> None:
    transaction.put(JOBS, job.id, job)
    transaction.delete(CLAIMS, job.id)


def drop_job(transaction: Transaction, job_id: str) -> None:
    transaction.delete(JOBS, job_id)
    transaction.delete(CLAIMS, job_id)


async def all_jobs(store: Store) -> list[RunnerJob]:
    return list((await store.decoded(JOBS, RunnerJob)).values())


async def all_claims(store: Store) -> dict[str, str]:
    return await store.decoded(CLAIMS, str)


async def is_job_owed(store: Store, job_id: str) -> bool:
    return bool(await store.redis.hexists(JOBS, job_id))
