"""How hand-ins are kept in Redis.

submissions:ASSIGNMENT   hash    account -> its StoredHandIns
logs:ACCOUNT/games       list    a LoggedGame for each game without a fault, the latest first
logs:ACCOUNT/faults      list    the same for those with one
sandbox                  string  why no runner can play hand-ins, or empty if one can

The parts of the zips, and the logs' texts, are files.
"""

from datetime import datetime
from typing import Final, NamedTuple, Self

import msgspec

from parlour._store.store import Store
from parlour._store.stored_files import delete_file, load_file
from parlour._store.transaction import Transaction
from parlour.messages.submissions import PART_BYTES, Override, RatingPoint, Submission

SANDBOX: Final = "sandbox"
SANDBOX_NEWS_SECONDS: Final = 5


class Skill(msgspec.Struct, frozen=True):
    mu: float
    sigma: float
    games: int = 0


def hand_ins_key(assignment_id: str) -> str:
    return f"submissions:{assignment_id}"


class StoredHandIns(msgspec.Struct):
    """What one account has for one assignment. Its versions are numbered without its team's."""

    assignment_id: str = msgspec.field(name="game")
    """Format 2 stored the game here, which is also the id of its first assignment."""
    owner: str
    versions: list[Submission] = []
    choices: list[tuple[datetime, int]] = []
    """When a student activated each of these versions."""
    staff_choices: list[tuple[datetime, int]] = []
    extension: datetime | None = None
    override: Override | None = None
    last_upload: str = ""
    """The id of the last upload, so that a repeated request makes no second version."""
    skills: dict[int, Skill] = {}
    """Each version's rating on the ladder."""
    ratings: list[RatingPoint] = []
    format: int = 2

    @classmethod
    async def load(cls, transaction: Transaction, assignment_id: str, owner: str) -> Self:
        stored = await transaction.get(hand_ins_key(assignment_id), owner, cls)
        return stored or cls(assignment_id, owner)

    @classmethod
    async def load_all(cls, store: Store, assignment_id: str) -> dict[str, Self]:
        return await store.decoded(hand_ins_key(assignment_id), cls)

    def save(self, transaction: Transaction) -> None:
        transaction.put(hand_ins_key(self.assignment_id), self.owner, self)

    def delete(self, transaction: Transaction) -> None:
        transaction.delete(hand_ins_key(self.assignment_id), self.owner)
        for entry in self.versions:
            for name in (*self.parts(entry.version), self.trial_log(entry.version)):
                delete_file(transaction, name)

    def parts(self, version: int) -> list[str]:
        """Return the names of the files that hold a version's zip."""
        starts = range(0, self.versions[version - 1].size, PART_BYTES)
        folder = f"zips/{self.owner}/{self.assignment_id}/{version}"
        return [f"{folder}/{number}" for number in range(len(starts))]

    def trial_log(self, version: int) -> str:
        """Return the name of the file that holds the log of a version's trial."""
        return log_file(self.owner, f"{trial_prefix(self.assignment_id)}{version}")

    async def load_zip(self, store: Store, version: int) -> bytes:
        return b"".join([await load_file(store, name) or b"" for name in self.parts(version)])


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


def trial_prefix(assignment_id: str) -> str:
    return f"trial-{assignment_id}-"
