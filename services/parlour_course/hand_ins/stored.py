"""How hand-ins are kept in Redis.

assignments          hash    game -> its StoredAssignment
submissions:GAME     hash    account -> its StoredHandIns
logs:ACCOUNT/games   list    a LoggedGame for each game without a fault, the latest first
logs:ACCOUNT/faults  list    the same for those with one
sandbox              string  why no runner can play hand-ins, or empty if one can

The parts of the zips, and the logs' texts, are files.
"""

from datetime import datetime
from typing import Final, NamedTuple, Self

import msgspec

from parlour import ErrorCode, ParlourError, game_names
from parlour._protocol.names import OPERATOR
from parlour._store.store import Store
from parlour._store.stored_files import delete_file
from parlour._store.stored_jobs import all_jobs, drop_job
from parlour._store.transaction import Transaction
from parlour.messages import submissions
from parlour.messages.submissions import PART_BYTES

ASSIGNMENTS: Final = "assignments"
SANDBOX: Final = "sandbox"
SANDBOX_NEWS_SECONDS: Final = 5


class StoredAssignment(msgspec.Struct, frozen=True):
    assignment: submissions.Assignment
    format: int = 1


async def load_assignment(transaction: Transaction, game: str) -> submissions.Assignment:
    stored = await transaction.get(ASSIGNMENTS, game, StoredAssignment)
    return stored.assignment if stored else submissions.Assignment(game=game)


def save_assignment(transaction: Transaction, assignment: submissions.Assignment) -> None:
    transaction.put(ASSIGNMENTS, assignment.game, StoredAssignment(assignment))


class Skill(msgspec.Struct, frozen=True):
    mu: float
    sigma: float
    games: int = 0


class StoredHandIns(msgspec.Struct):
    """One account's versions for one game."""

    game: str
    owner: str
    versions: list[submissions.Submission] = []
    choices: list[tuple[datetime, int]] = []
    """When each version became the active one, the earliest first."""
    extension: datetime | None = None
    last_upload: str = ""
    """The id of the last upload, so that a repeated request makes no second version."""
    skills: dict[int, Skill] = {}
    """Each version's rating on the ladder."""
    ratings: list[submissions.RatingPoint] = []
    format: int = 1

    @classmethod
    async def load(cls, transaction: Transaction, game: str, owner: str) -> Self:
        return await transaction.get(f"submissions:{game}", owner, cls) or cls(game, owner)

    @classmethod
    async def load_all(cls, store: Store, game: str) -> dict[str, Self]:
        return await store.decoded(f"submissions:{game}", cls)

    def save(self, transaction: Transaction) -> None:
        transaction.put(f"submissions:{self.game}", self.owner, self)

    def delete(self, transaction: Transaction) -> None:
        transaction.delete(f"submissions:{self.game}", self.owner)
        for entry in self.versions:
            trial = log_file(self.owner, trial_id(self.game, entry.version))
            for name in (*self.parts(entry.version), trial):
                delete_file(transaction, name)

    def version(self, number: int) -> submissions.Submission:
        if not 0 < number <= len(self.versions):
            raise ParlourError(
                ErrorCode.UNKNOWN_SUBMISSION,
                f"{self.owner} has no version {number} for {self.game}",
            )
        return self.versions[number - 1]

    def deadline(self, assignment: submissions.Assignment) -> datetime | None:
        return self.extension or assignment.deadline

    def active(self, at: datetime | None = None) -> int | None:
        chosen = (version for when, version in self.choices[::-1] if at is None or when <= at)
        return next(chosen, None)

    def choose(self, version: int, when: datetime) -> None:
        """A version is accepted some time after it came, so choices may arrive out of order."""
        self.choices = sorted([*self.choices, (when, version)])

    def parts(self, version: int) -> list[str]:
        """Return the names of the files that hold a version's zip."""
        starts = range(0, self.versions[version - 1].size, PART_BYTES)
        return [
            f"zips/{self.owner}/{self.game}/{version}/{number}" for number in range(len(starts))
        ]

    def public(self, assignment: submissions.Assignment) -> submissions.HandIns:
        return submissions.HandIns(
            owner=self.owner,
            game=self.game,
            versions=self.versions,
            active=self.active(),
            deadline=self.deadline(assignment),
            ratings=self.ratings,
        )


async def sandbox_problem(store: Store) -> str | None:
    """Return why no runner can play hand-ins. It is empty if one can, and None if none has said."""
    problem = await store.redis.get(SANDBOX)
    return None if problem is None else str(problem.decode())


async def report_sandbox(store: Store, problem: str) -> None:
    """A runner's problem is not reported while another runner has a sandbox."""
    if not problem or await sandbox_problem(store) != "":
        await store.redis.set(SANDBOX, problem, ex=SANDBOX_NEWS_SECONDS)


def uploads_key(sender: str) -> str:
    return f"upload:{sender}"


class LogKeys(NamedTuple):
    games: str
    faults: str


def log_keys(owner: str) -> LogKeys:
    """No account's name has a slash."""
    return LogKeys(f"logs:{owner}/games", f"logs:{owner}/faults")


def log_file(owner: str, log_id: str) -> str:
    return f"logs/{owner}/{log_id}"


def trial_id(game: str, version: int) -> str:
    return f"trial-{game}-{version}"


async def has_hand_ins(store: Store, owner: str) -> bool:
    reading = store.redis.pipeline()
    for game in game_names():
        reading.hexists(f"submissions:{game}", owner)
    return any(await reading.execute())


async def delete_hand_ins(transaction: Transaction, owner: str) -> None:
    for game in game_names():
        (await StoredHandIns.load(transaction, game, owner)).delete(transaction)
    for key in log_keys(owner):
        for stored in await transaction.store.redis.lrange(key, 0, -1):
            game_id = msgspec.json.decode(stored, type=submissions.LoggedGame).game_id
            delete_file(transaction, log_file(owner, game_id))
    for job in await all_jobs(transaction.store):
        if owner in job.versions and (job.spec is None or job.is_ladder):
            drop_job(transaction, job.id)
    # The operator's uploads do not say whose they are. One that is under way is sent again.
    transaction.run("DEL", uploads_key(owner), uploads_key(OPERATOR), *log_keys(owner))
