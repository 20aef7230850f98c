"""Whose work a request is about. Only staff may name somebody else's."""

from typing import NamedTuple

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import is_player, spelling
from parlour._store.stored_accounts import find_account, load_account
from parlour._store.transaction import Transaction
from parlour.messages.submissions import HandInsFound, StudentRequest
from parlour_course.assignments.finding import Found, find_assignment
from parlour_course.assignments.history import note_change
from parlour_course.assignments.published_marks import published_mark
from parlour_course.assignments.teams import load_teams
from parlour_course.class_lists.enrolment import Students
from parlour_course.courses.access import Access, Rank, access_to, is_same_name
from parlour_course.courses.stored import load_class, nicknames_in
from parlour_course.courses.students import find_student
from parlour_course.hand_ins.status import hand_ins_of
from parlour_course.hand_ins.trial_queue import trials_ahead
from parlour_course.hand_ins.work import Work


class Subject(NamedTuple):
    """One student's work on one assignment, as a request names it."""

    found: Found
    student: Access
    work: Work
    is_whole_team: bool = False
    """True if the request named the team, and not the student."""

    @property
    def sender(self) -> Access:
        return self.found.access

    @property
    def is_by_staff(self) -> bool:
        """True if staff act for somebody else."""
        return self.sender.account != self.student.account

    async def note(self, transaction: Transaction, text: str, student: str = "") -> None:
        who = student or self.student.account
        await note_change(transaction, self.found.stored.id, self.sender.account, who, text)

    async def reply(self, transaction: Transaction) -> HandInsFound:
        account, stored = self.student.account, self.found.stored
        hand_ins = hand_ins_of(
            self.work,
            account,
            await published_mark(transaction, stored.marked_in, account),
            (await nicknames_in(transaction, self.sender.course, [account])).get(account, ""),
            has_left=self.student.rank == Rank.READER,
            for_staff=self.sender.is_staff,
        )
        if waiting := [each for each in self.work.places if each.submission.state == "waiting"]:
            holder, number = waiting[-1]
            ahead = await trials_ahead(transaction.store, stored.id, holder.owner, number)
            hand_ins = replace(hand_ins, trials_ahead=ahead)
        return HandInsFound(hand_ins=hand_ins, assignment=self.found.terms)


async def find_subject(transaction: Transaction, sender: str, request: StudentRequest) -> Subject:
    found = await find_assignment(transaction, sender, request)
    return await subject_in(transaction, found, request.owner)


async def subject_in(transaction: Transaction, found: Found, typed: str | None) -> Subject:
    course, member = found.access.course, None
    if is_own(found.access.account, typed):
        account = await own_account(transaction, found.access.account)
    else:
        found.access.require(Rank.ASSISTANT)
        named = await load_account(transaction, typed or "")
        if named and (await access_to(transaction, named.name, course)).rank > Rank.OUTSIDER:
            account = named.name
        elif member := await _member_of_team(transaction, found, typed or ""):
            account = member
        else:
            class_list = await load_class(transaction, course)
            account = find_student(Students(class_list.students | class_list.left), typed or "")
    work = await Work.load(transaction, found.stored, account)
    return Subject(found, await access_to(transaction, account, course), work, bool(member))


def is_own(sender: str, typed: str | None) -> bool:
    return typed is None or spelling(typed).casefold() == sender.casefold()


async def own_account(transaction: Transaction, sender: str) -> str:
    if not is_player(sender):
        raise ParlourError(ErrorCode.FORBIDDEN, "hand-ins belong to a player's account; name one")
    return await find_account(transaction, sender)


async def _member_of_team(transaction: Transaction, found: Found, typed: str) -> str | None:
    teams = await load_teams(transaction, found.stored.id)
    return min(
        (name for name, team in teams.items() if is_same_name(team.name, typed)), default=None
    )
