"""The order in which hand-ins get their trials. Accounts share the runners by what they cost.

trial-costs   hash  account -> its Cost. The key expires an hour after the last trial.
"""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

import msgspec

from parlour._store.store import Store
from parlour._store.stored_jobs import RunnerJob, all_claims, all_jobs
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


class Waiting(NamedTuple):
    trial: RunnerJob
    cost: float
    """What its account will have cost by the time that its turn comes."""


def owner_of(trial: RunnerJob) -> str:
    return next(iter(trial.versions))


async def load_costs(store: Store) -> dict[str, float]:
    return {account: cost.now() for account, cost in (await store.decoded(COSTS, Cost)).items()}


async def charge(transaction: Transaction, account: str, seconds: float) -> None:
    old = await transaction.get(COSTS, account, Cost)
    transaction.put(COSTS, account, Cost(seconds + (old.now() if old else 0), time.time()))
    transaction.run("EXPIRE", COSTS, KEPT_SECONDS)


async def forget_costs(store: Store) -> None:
    await store.redis.delete(COSTS)


def with_running(
    costs: Mapping[str, float], running: Iterable[tuple[RunnerJob, float]]
) -> dict[str, float]:
    """Add to the costs the trials that are under way, each given with its seconds so far."""
    total = dict(costs)
    for trial, seconds in running:
        total[owner_of(trial)] = total.get(owner_of(trial), 0) + max(seconds, ASSUMED_SECONDS)
    return total


def in_order(trials: Iterable[RunnerJob], costs: Mapping[str, float]) -> list[Waiting]:
    """The account that has cost least comes first, and of its own trials the newest version's."""
    ahead, queue = Counter[str](), []
    for trial in sorted(trials, key=lambda job: -job.versions[owner_of(job)]):
        owner = owner_of(trial)
        queue.append(Waiting(trial, costs.get(owner, 0) + ASSUMED_SECONDS * ahead[owner]))
        ahead[owner] += 1
    # Accounts that have cost about the same are served in the order in which they came.
    return sorted(queue, key=lambda waiting: (round(waiting.cost), waiting.trial.queued))


async def trials_ahead(store: Store, assignment_id: str, account: str, version: int) -> int:
    """Return how many trials are under way or come before that of an account's own version.

    It is 0 once that trial has begun.
    """
    trials, claims = [job for job in await all_jobs(store) if job.is_trial], await all_claims(store)
    running = [(trial, 0.0) for trial in trials if trial.id in claims]
    costs = with_running(await load_costs(store), running)
    queue = in_order((trial for trial in trials if trial.id not in claims), costs)
    for ahead, (trial, _) in enumerate(queue, len(running)):
        if (trial.assignment_id, trial.versions) == (assignment_id, {account: version}):
            return ahead
    return 0
