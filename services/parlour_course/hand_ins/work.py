"""All that a student, or a whole team, has handed in for one assignment."""

from collections.abc import Iterator
from datetime import UTC, datetime
from heapq import merge
from typing import NamedTuple, Self

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._store.transaction import Transaction
from parlour.messages.submissions import RatingPoint, Submission
from parlour_course.assignments.stored import StoredAssignment
from parlour_course.assignments.teams import Team, load_team, load_teams
from parlour_course.hand_ins.counting import Choice, Counted, Deadline, counted_version
from parlour_course.hand_ins.stored import StoredHandIns, hand_ins_key


class Place(NamedTuple):
    """Where a version is kept: with the member who handed it in, under that member's own number."""

    holder: StoredHandIns
    number: int

    @property
    def submission(self) -> Submission:
        return self.holder.versions[self.number - 1]


def arrival(submission: Submission) -> datetime:
    """Return when a version reached the hall, whatever time it counts as."""
    return submission.received or submission.submitted


class Work:
    """The members' versions are numbered together, in the order in which they reached the hall."""

    def __init__(
        self, assignment: StoredAssignment, team: Team | None, members: list[StoredHandIns]
    ) -> None:
        self.assignment = assignment
        self.team = team.name if team else ""
        self.members = {member.owner: member for member in members}

    @classmethod
    async def load(
        cls, transaction: Transaction, assignment: StoredAssignment, account: str
    ) -> Self:
        team = await load_team(transaction, assignment.id, account)
        accounts = team.members if team else [account]
        await transaction.prefetch((hand_ins_key(assignment.id), name) for name in accounts)
        members = [await StoredHandIns.load(transaction, assignment.id, name) for name in accounts]
        return cls(assignment, team, members)

    @classmethod
    async def load_all(
        cls, transaction: Transaction, assignment: StoredAssignment, accounts: list[str]
    ) -> dict[str, Self]:
        """Return the work of each of `accounts`, and of any other account that has some."""
        stored = await StoredHandIns.load_all(transaction.store, assignment.id)
        teams, found = await load_teams(transaction, assignment.id), dict[str, Self]()
        for account in (*accounts, *stored):
            team = teams.get(account)
            names = team.members if team else [account]
            members = [stored.get(name) or StoredHandIns(assignment.id, name) for name in names]
            found[account] = cls(assignment, team, members)
        return found

    @property
    def places(self) -> list[Place]:
        own = (
            [Place(member, entry.version) for entry in member.versions]
            for member in self.members.values()
        )
        return list(merge(*own, key=lambda place: arrival(place.submission)))

    @property
    def versions(self) -> list[Submission]:
        numbered = enumerate(self.places, 1)
        return [replace(place.submission, version=number) for number, place in numbered]

    @property
    def ratings(self) -> list[RatingPoint]:
        numbers = self._numbers()
        points = (
            replace(point, version=numbers[name, point.version])
            for name, member in self.members.items()
            for point in member.ratings
        )
        return sorted(points, key=lambda point: point.time)

    @property
    def deadline(self) -> Deadline:
        """A team has the longest of its members' extensions."""
        extensions = filter(None, (member.extension for member in self.members.values()))
        return Deadline(self.assignment.terms, max(extensions, default=None))

    def counted(self) -> Counted:
        return counted_version(self.deadline, self.versions, self._choices(), datetime.now(UTC))

    def place(self, version: int) -> Place:
        places = self.places
        if not 0 < version <= len(places):
            who, title = self.team or next(iter(self.members)), self.assignment.terms.title
            message = f"{who} has no version {version} for {title}"
            raise ParlourError(ErrorCode.UNKNOWN_SUBMISSION, message)
        return places[version - 1]

    def number_of(self, holder: str, own_number: int) -> int:
        return self._numbers()[holder, own_number]

    def _numbers(self) -> dict[tuple[str, int], int]:
        numbered = enumerate(self.places, 1)
        return {(place.holder.owner, place.number): number for number, place in numbered}

    def _choices(self) -> Iterator[Choice]:
        numbers = self._numbers()
        for name, member in self.members.items():
            yield from (Choice(time, numbers[name, own]) for time, own in member.choices)
            yield from (
                Choice(time, numbers[name, own], True) for time, own in member.staff_choices
            )
