"""The order in which hand-ins get their trials. Accounts share the runners by what they cost.

trial-costs   hash  account -> its Cost. The key expires an hour after the last trial.
"""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Final

import msgspec

from parlour._store.store import Store
from parlour._store.stored_jobs import RunnerJob, all_jobs
from parlour._store.transaction import Transaction

COSTS: Final = "trial-costs"
HALF_LIFE_SECONDS: Final = 300
KEPT_SECONDS: Final = 3600
ASSUMED_SECONDS: Final = 5
"""What a waiting trial is taken to cost, so that one account's many do not all come first."""


class Cost(msgspec.Struct, frozen=True):
    """The seconds that an account's trials had taken at a time. They fade from then on."""

    seconds: float
    time: float

    def now(self) -> float:
        return float(self.seconds * 0.5 ** (max(0, time.time() - self.time) / HALF_LIFE_SECONDS))


def owner_of(trial: RunnerJob) -> str:
    return next(iter(trial.versions))


async def load_costs(store: Store) -> dict[str, float]:
    return {account: cost.now() for account, cost in (await store.decoded(COSTS, Cost)).items()}


async def charge(transaction: Transaction, account: str, seconds: float) -> None:
    old = await transaction.get(COSTS, account, Cost)
    transaction.put(COSTS, account, Cost(seconds + (old.now() if old else 0), time.time()))
    transaction.run("EXPIRE", COSTS, KEPT_SECONDS)


def in_order(
    trials: Iterable[RunnerJob], costs: Mapping[str, float]
) -> list[tuple[float, RunnerJob]]:
    """Return each trial with its account's cost by then. The cheapest and the newest come first."""
    ahead, ranked = Counter[str](), []
    for trial in sorted(trials, key=lambda job: -job.versions[owner_of(job)]):
        owner = owner_of(trial)
        ranked.append((costs.get(owner, 0) + ASSUMED_SECONDS * ahead[owner], trial))
        ahead[owner] += 1
    return sorted(ranked, key=lambda pair: (round(pair[0]), pair[1].queued))


async def trials_ahead(store: Store, assignment_id: str, account: str, version: int) -> int:
    """Return how many trials come before that of one of an account's own versions."""
    trials = (job for job in await all_jobs(store) if job.is_trial)
    queue = [
        (job.assignment_id, job.versions) for _, job in in_order(trials, await load_costs(store))
    ]
    own = assignment_id, {account: version}
    return queue.index(own) if own in queue else 0
