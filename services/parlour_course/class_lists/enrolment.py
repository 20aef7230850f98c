"""Which account each student of a class list has, or is to get. No I/O."""

import itertools
from collections import defaultdict
from collections.abc import Mapping
from secrets import token_hex
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour import ParlourError
from parlour._protocol.names import account_name
from parlour.messages.accounts import Student
from parlour_course.class_lists.roster import Roster
from parlour_course.class_lists.sheet import plain, roster_fault

MAX_ALIASES: Final = 50
SHORTEST_ID: Final = 4
"""A shorter id may be just a row's number, so it does not identify a student by itself."""


class Enrolment(NamedTuple):
    account: str
    student: Student
    is_new: bool


def identifiers(student: Student) -> set[str]:
    found = {text.casefold() for text in (student.id, student.email, *student.aliases)}
    return {text for text in found if len(text) >= SHORTEST_ID or text.isalpha()}


def name_key(name: str) -> str:
    """Return a key for a name that is the same whether the given or the family name comes first."""
    return " ".join(sorted(filter(None, map(plain, name.replace(",", " ").split()))))


class Students:
    """An index of accounts by their students' ids, addresses and names."""

    def __init__(self, accounts: Mapping[str, Student]) -> None:
        self.accounts: dict[str, Student] = {}
        self._by_identifier: defaultdict[str, set[str]] = defaultdict(set)
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        for account, student in accounts.items():
            self.put(account, student)

    def put(self, account: str, student: Student) -> None:
        self.accounts[account] = student
        for identifier in identifiers(student):
            self._by_identifier[identifier].add(account)
        self._by_name[name_key(student.name or account)].add(account)

    def matches(self, student: Student) -> list[str]:
        """Return the accounts that may be this student's, by identifier or else by name."""
        marked = {account for key in identifiers(student) for account in self._by_identifier[key]}
        named = student.name or next(iter(student.aliases), "")
        namesakes = self._by_name[name_key(named)] if name_key(named) else set()
        for candidates in (marked, namesakes):
            if found := [
                account for account in candidates if _may_be_same(student, self.accounts[account])
            ]:
                return sorted(found)
        return []


def _may_be_same(one: Student, other: Student) -> bool:
    pairs = (one.id, other.id), (one.email, other.email)
    agreed = [a.casefold() == b.casefold() for a, b in pairs if a and b]
    crossed = one.id in other.aliases or other.id in one.aliases
    return not agreed or any(agreed) or crossed


def enrol(
    roster: Roster, accounts: Mapping[str, Student], *, with_pseudonyms: bool = False
) -> list[Enrolment]:
    """Give each student an account. `accounts` has an empty `Student` where nothing is known."""
    known, taken = Students(accounts), {name.casefold() for name in accounts}
    lines: dict[str, int] = {}
    for line, student in roster.students.items():
        found = known.matches(student)
        if len(found) > 1:
            raise roster_fault(f"line {line} may be {' or '.join(found[:5])}; add a column of ids")
        if found and found[0] in lines and not identifiers(student):
            raise roster_fault(
                f"lines {lines[found[0]]} and {line} are both '{found[0]}'; add a column of ids"
            )
        try:
            account = found[0] if found else _free_name(student, taken, with_pseudonyms)
        except ParlourError as error:
            raise roster_fault(f"line {line}: {error}") from None
        taken.add(account.casefold())
        lines.setdefault(account, line)
        known.put(account, _merged(known.accounts.get(account, Student()), student))
    return [Enrolment(name, known.accounts[name], name not in accounts) for name in lines]


def _free_name(student: Student, taken: set[str], with_pseudonyms: bool) -> str:
    """Return an unused name. A namesake gets a number, and never their id, which is private."""
    if with_pseudonyms:
        names = (f"player-{token_hex(2)}" for _ in itertools.count())
    else:
        name = student.name or student.email.partition("@")[0].replace("+", ".")
        name = account_name(name or " ".join(student.aliases[0].split(",")[::-1]))
        names = (f"{name} {number}" if number > 1 else name for number in itertools.count(1))
    return account_name(next(option for option in names if option.casefold() not in taken))


def _merged(old: Student, new: Student) -> Student:
    second_id = [new.id] if old.id and new.id not in ("", old.id) else []
    aliases = dict.fromkeys([*old.aliases, *second_id, *new.aliases])
    return replace(
        new,
        name=new.name or old.name,
        id=old.id or new.id,
        email=new.email or old.email,
        section=new.section or old.section,
        aliases=tuple(aliases)[-MAX_ALIASES:],
    )
