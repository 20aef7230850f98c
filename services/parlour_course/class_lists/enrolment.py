"""Which account each student of a class list has, or is to get. No I/O."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from secrets import token_hex
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour._protocol.names import spelling
from parlour.messages.accounts import Student
from parlour_course.class_lists.identity import KINDS, Identity, Likeness, id_key
from parlour_course.class_lists.names import given_first, login_for, name_key
from parlour_course.class_lists.roster import Roster, checked
from parlour_course.class_lists.sheet import roster_fault

MAX_ALIASES: Final = 50
MAX_SHARING: Final = 50
"""An id that more rows have than this is a filler, and tells nobody apart."""


class Enrolment(NamedTuple):
    account: str
    student: Student
    is_new: bool


class Listed(NamedTuple):
    """One student of a list, who may be on several of its lines."""

    lines: list[int]
    student: Student


class Students:
    """An index of accounts by their students' ids, addresses and names."""

    def __init__(self, accounts: Mapping[str, Student]) -> None:
        self.accounts = dict(accounts)
        self._logins = {account.casefold(): account for account in accounts}

    # Most requests give a login, and need none of these indexes.
    @cached_property
    def _identities(self) -> dict[str, Identity]:
        return {name: Identity(student, name) for name, student in self.accounts.items()}

    @cached_property
    def _by_id(self) -> defaultdict[str, set[str]]:
        return self._index(lambda identity: identity.keys)

    @cached_property
    def _by_name(self) -> defaultdict[str, set[str]]:
        return self._index(lambda identity: identity.possible_names)

    def _index(self, keys_of: Callable[[Identity], Iterable[str]]) -> defaultdict[str, set[str]]:
        index = defaultdict(set)
        for account, identity in self._identities.items():
            for key in keys_of(identity):
                index[key].add(account)
        return index

    def matches(self, student: Student) -> list[str]:
        """Return the accounts that may be this student's, by id or else by name."""
        return _surest(self._likenesses(student))

    def find(self, typed: str) -> list[str]:
        """Return the accounts that staff may mean by a login, a name, an id or an address."""
        if account := self.with_login(typed):
            return [account]
        return sorted({*self._by_id.get(id_key(typed), ()), *self.named(typed)})

    def with_login(self, typed: str) -> str | None:
        login = spelling(typed)
        return login if login in self.accounts else self._logins.get(login.casefold())

    def named(self, name: str) -> list[str]:
        """Return the accounts of the students who have this name, in either order."""
        return sorted(self._by_name.get(name_key(name), ()))

    def match_all(
        self, students: Mapping[int, Student], by_name: Collection[str] | None = None
    ) -> dict[int, list[str]]:
        """Return the accounts that each of these different students may have.

        An account goes to the one who is surest to hold it, and to none of several who are equally
        sure. If `by_name` is given, only those accounts are matched by a name alone.
        """
        claims: defaultdict[Likeness, defaultdict[int, list[str]]]
        claims = defaultdict(lambda: defaultdict(list))
        for line, student in students.items():
            for account, likeness in self._likenesses(student).items():
                if likeness.is_by_id or by_name is None or account in by_name:
                    claims[likeness][line].append(account)
        found: dict[int, list[str]] = {line: [] for line in students}
        taken: set[str] = set()
        for likeness in sorted(claims, reverse=True):
            claimants: defaultdict[str, list[int]] = defaultdict(list)
            for line, accounts in claims[likeness].items():
                if not found[line]:
                    found[line] = sorted(set(accounts) - taken)
                    for account in found[line]:
                        claimants[account].append(line)
            for account, lines in claimants.items():
                taken.add(account)
                for line in lines:
                    if len(lines) > 1 and found[line] == [account]:
                        found[line] = []
        return found

    def _likenesses(self, student: Student) -> dict[str, Likeness]:
        identity = Identity(student)
        for index, keys in (self._by_id, identity.keys), (self._by_name, identity.possible_names):
            found = {
                account: likeness
                for key in keys
                for account in index.get(key, ())
                if (likeness := identity.likeness(self._identities[account]))
            }
            if any(likeness.is_by_id for likeness in found.values()):
                break
        return found


def _surest(likenesses: Mapping[str, Likeness]) -> list[str]:
    best = max(likenesses.values(), default=None)
    return sorted(account for account, likeness in likenesses.items() if likeness == best)


def people_in(roster: Roster) -> dict[int, Listed]:
    """Return a list's students, by their first lines.

    Two rows are two people, unless they agree on an id and conflict on none.
    """
    people: dict[int, Listed] = {}
    identities: dict[int, Identity] = {}
    by_id: defaultdict[str, set[int]] = defaultdict(set)
    for line, student in roster.students.items():
        identity, first = Identity(student), line
        for earlier in sorted(set[int]().union(*(by_id[key] for key in identity.keys))):
            other = identities[earlier]
            likeness = None if identity.conflicts(other) else identity.likeness(other)
            if likeness and likeness.is_by_id:
                if identity.names and other.names and not likeness.name:
                    raise roster_fault(f"lines {earlier} and {line} have one id, and two names")
                first = earlier
                break
        lines, known = people.get(first, ([], Student()))
        sections = [*known.section.split(", "), *student.section.split(", ")]
        section = ", ".join(dict.fromkeys(filter(None, sections)))
        student = replace(_merged(known, student), section=section)
        people[first] = Listed([*lines, line], checked(student, line))
        identities[first] = Identity(student)
        for key in identity.keys:
            if len(by_id[key]) < MAX_SHARING:
                by_id[key].add(first)
    return people


def enrol(
    roster: Roster,
    accounts: Mapping[str, Student],
    classmates: Collection[str],
    *,
    with_pseudonyms: bool = False,
) -> list[Enrolment]:
    """Give each student an account. `accounts` has an empty `Student` where nothing is known.

    Only the accounts of `classmates` are matched by a name alone.
    """
    students = {line: listed.student for line, listed in people_in(roster).items()}
    _refuse_namesakes_without_ids(students)
    classmates, taken = set(classmates), {name.casefold() for name in accounts}
    namesakes: Counter[str] = Counter()
    enrolments = []
    for line, found in Students(accounts).match_all(students, classmates).items():
        student = students[line]
        if len(found) > 1:
            raise roster_fault(f"line {line} may be {' or '.join(found[:5])}; add a column of ids")
        account = found[0] if found else _free_name(student, taken, namesakes, with_pseudonyms)
        known = accounts.get(account, Student())
        if account not in classmates and _shares_only_a_number(student, known):
            raise roster_fault(
                f"line {line} has the id of the account '{account}', and another name; "
                "correct the id or the name, or add a column of addresses"
            )
        taken.add(account.casefold())
        enrolments.append(Enrolment(account, _merged(known, student), not found))
    return enrolments


def _refuse_namesakes_without_ids(students: Mapping[int, Student]) -> None:
    """No later list or download could tell such students apart."""
    lines: dict[str, int] = {}
    for line, student in students.items():
        if Identity(student).keys:
            continue
        if (earlier := lines.setdefault(name_key(student.name), line)) != line:
            name = login_for(student.name)
            raise roster_fault(f"lines {earlier} and {line} are both '{name}'; add a column of ids")


def _shares_only_a_number(student: Student, known: Student) -> bool:
    """Two teachers may each number their own class from 1001."""
    one, other = Identity(student), Identity(known)
    return one.is_stranger_to(other) and one.keys & other.keys == {id_key(student.id)}


def _free_name(
    student: Student, taken: set[str], namesakes: Counter[str], with_pseudonyms: bool
) -> str:
    """Return an unused name. A namesake gets a number, and never their id, which is private."""
    if with_pseudonyms:
        names = (f"player-{token_hex(2)}" for _ in itertools.count())
    else:
        address = student.email.partition("@")[0].replace("+", ".")
        texts = student.name, address, student.username, student.github
        name = next(filter(login_for, (*texts, *map(given_first, student.aliases))), "student")
        namesakes[name] += 1
        names = (login_for(name, number) for number in itertools.count(namesakes[name]))
    return next(option for option in names if option.casefold() not in taken)


def _merged(old: Student, new: Student) -> Student:
    """Add a row's details to what is known. The section is the row's alone."""
    ids = {kind: getattr(new, kind) or getattr(old, kind) for kind in KINDS}
    aliases = [*old.aliases, *new.aliases]
    if old.id in old.aliases and not new.id and id_key(old.id) == id_key(new.platform_id):
        ids["id"] = ""
    elif old.id and id_key(old.id) == id_key(new.id):
        ids["id"] = max(old.id, new.id, key=len)  # with its leading zeros
    elif old.id and new.id:
        aliases.append(old.id)
    typed = {id_key(ids[kind]) for kind in KINDS if getattr(new, kind)}
    untyped = dict.fromkeys(alias for alias in aliases if id_key(alias) not in typed)
    is_corrected = bool(old.listed_name) and name_key(old.listed_name) == name_key(new.name)
    return replace(
        old,
        name=old.name if is_corrected else new.name or old.name,
        section=new.section,
        participants=tuple(dict.fromkeys(old.participants + new.participants))[-MAX_ALIASES:],
        aliases=tuple(untyped)[-MAX_ALIASES:],
        **ids,
    )
