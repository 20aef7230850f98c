"""What one account may see of the courses' games, and under which names."""

from typing import Self

from msgspec.structs import replace

from parlour._protocol.names import OPERATOR
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour.messages.results import GameSummary
from parlour_course.assignments.teams import load_team
from parlour_course.courses.access import Access, Rank, own_courses
from parlour_course.courses.stored import FIRST_COURSE, members_key, nicknames_in


class Audience:
    def __init__(self, reading: Transaction, account: str, courses: list[Access]) -> None:
        self.account = account
        self.courses = {access.course.id: access for access in courses}
        self._reading = reading
        self._first_members: set[str] | None = None

    @classmethod
    async def load(cls, store: Store, account: str) -> Self:
        reading = Transaction(store)
        return cls(reading, account, await own_courses(reading, account))

    def rank(self, course_id: str) -> Rank:
        if self.account == OPERATOR:
            return Rank.OPERATOR
        return self.courses[course_id].rank if course_id in self.courses else Rank.OUTSIDER

    async def nicknames(self, course_id: str, names: list[str]) -> dict[str, str]:
        """Return the names that this account must not see, each with the one that it sees."""
        access = self.courses.get(course_id)
        if access is None or access.is_staff:
            return {}
        others = [name for name in names if name != self.account]
        return await nicknames_in(self._reading, access.course, others)

    async def own_seats(self, assignment_id: str) -> list[str]:
        """Return the accounts whose games are this account's too: its own, and its teammates'."""
        team = await load_team(self._reading, assignment_id, self.account)
        return team.members if team else [self.account]

    async def view(self, game: GameSummary, *, sees_others: bool) -> GameSummary | None:
        """Return a finished game as this account may see it, or None if it may not."""
        course_id = await self._course_of(game)
        rank = self.rank(course_id)
        if course_id and rank == Rank.OUTSIDER:
            return None
        is_own = any(name in game.players for name in await self.own_seats(game.assignment_id))
        if not (is_own or rank >= Rank.ASSISTANT or (sees_others and game.public)):
            return None
        nicknames = await self.nicknames(course_id, game.players)
        players = [nicknames.get(name, name) for name in game.players]
        return replace(game, players=players, course_id=course_id)

    async def _course_of(self, game: GameSummary) -> str:
        """Format 2 stored no course. Its students' games at no table are the first course's."""
        if game.course_id or game.table is not None:
            return game.course_id
        if self._first_members is None:
            members = await self._reading.store.redis.hkeys(members_key(FIRST_COURSE))
            self._first_members = {name.decode() for name in members}
        return "" if self._first_members.isdisjoint(game.players) else FIRST_COURSE
