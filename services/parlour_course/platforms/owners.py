"""Whose work a download's file is. Only a whole id or a whole name says so."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Final, NamedTuple

from parlour._text import printable
from parlour.messages.accounts import Student
from parlour_course.class_lists.enrolment import Students
from parlour_course.class_lists.identity import SHORTEST_ID
from parlour_course.class_lists.names import name_words
from parlour_course.class_lists.sheet import plain

SET_TEAMS: Final = "set the teams first, with `parlour submissions teams`"


class Owner(NamedTuple):
    """An account, or else why there is none."""

    account: str = ""
    problem: str = ""


NOBODY: Final = Owner(
    problem=f"matches no present student or team; if it is a group's, {SET_TEAMS}"
)


def only(accounts: Collection[str]) -> Owner:
    if len(found := sorted(set(accounts))) > 1:
        return Owner(problem=f"may be from {' or '.join(found[:5])}")
    return Owner(found[0]) if found else NOBODY


class Owners:
    """The students and teams of an assignment, by all that the platforms call them."""

    def __init__(self, students: Mapping[str, Student], teams: Mapping[str, Sequence[str]]) -> None:
        self.students = Students(students)
        self.team_of = {member: name for name, members in teams.items() for member in members}
        self._teams: defaultdict[str, list[str]] = defaultdict(list)
        for name, members in teams.items():
            self._teams[plain(name) or name] += members[:1]
        self._by_joined_name: defaultdict[str, set[str]] = defaultdict(set)
        for account in students:
            for name in self._names(account):
                for words in (name.split(), name_words(name)):
                    for at in range(len(words)):
                        self._by_joined_name[plain("".join(words[at:] + words[:at]))].add(account)

    def team(self, name: str) -> list[str]:
        """Return one member of each team that has this name."""
        return self._teams.get(plain(name) or name, [])

    def member_of(self, team: str, member: Owner) -> Owner:
        """Return the owner of a group's work that names the member who handed it in."""
        if not member.account:
            return member
        if self.team_of.get(member.account) in map(self.team_of.get, self.team(team)):
            return member
        return Owner(
            problem=f"is from the group '{printable(team, 60)}', and {member.account} is in no "
            f"team of that name; {SET_TEAMS}"
        )

    def by_username(self, text: str) -> list[str]:
        found = self.students.matches(Student(username=text))
        login = self.students.with_login(text)
        if not found and login and not self.students.accounts[login].username:
            found = [login]
        return found + self.team(text)

    def by_anything(self, text: str) -> list[str]:
        """Return those of whom this is a login, an id or the name."""
        if text.isdigit() and len(text) < SHORTEST_ID:
            return self.team(text)
        spaced = text.replace("_", " "), re.sub(r"[_.-]", " ", text)
        namesakes = (account for name in spaced for account in self.students.named(name))
        return [*self.students.find(text), *namesakes, *self.team(text)]

    def by_github_name(self, text: str) -> list[str]:
        found = self.students.matches(Student(github=text))
        return found + self.team(text) if found else self.by_anything(text)

    def in_canvas(self, label: str, number: str) -> Owner:
        """Canvas gives a student's id, after their name without spaces or their group's name."""
        found = self.students.matches(Student(platform_id=number))
        if not found:
            named = self._by_joined_name.get(plain(label), set()) if plain(label) else set()
            unnumbered = [one for one in named if not self.students.accounts[one].platform_id]
            return only(unnumbered + self.team(label))
        owner = only(found)
        if not (owner.account and label) or self._is_called(owner.account, plain(label)):
            return owner
        if owner.account in self.team_of and not self.team(label):
            return owner  # whatever a member hands in is their team's
        if self.team_of:
            return self.member_of(label, owner)
        return Owner(
            problem=f"has the id of {owner.account}, but another name; if it is a group's, "
            f"{SET_TEAMS}, and otherwise put the student's name in the file's"
        )

    def in_moodle(self, label: str, number: str) -> Owner:
        """Moodle gives a student's name and number, or a group's, or both names."""
        if re.fullmatch(r"Participante?|Teilnehmer\S*", label.strip()):  # it hides the names
            return only(self.students.matches(Student(participants=(number,))))
        found = self.students.matches(Student(name=label, participants=(number,)))
        if found := found + self.team(label):
            return only(found)
        for dash in re.finditer("-", label):
            member = Student(name=label[dash.end() :], participants=(number,))
            if self.team(team := label[: dash.start()]):
                return self.member_of(team, only(self.students.matches(member)))
        return NOBODY

    def in_brightspace(self, label: str) -> Owner:
        """Brightspace gives a student's name, after their group's if they have one."""
        team, _, name = label.rpartition(" - ")
        if found := self.students.named(label) + self.team(label):
            return only(found)
        return self.member_of(team, only(self.students.named(name))) if team else NOBODY

    def in_gradescope(self, submitters: Sequence[Student]) -> Owner:
        members = [only(self.students.matches(student)) for student in submitters]
        for student, member in zip(submitters, members, strict=True):
            if not member.account:
                why = "is no student of the course" if member is NOBODY else member.problem
                return Owner(problem=f"names {printable(student.name, 60)}, and that {why}")
        teams = {self.team_of.get(member.account) for member in members}
        if len(members) > 1 and (len(teams) > 1 or None in teams):
            names = " and ".join(member.account for member in members[:8])
            return Owner(problem=f"is from {names}, who are not one team; {SET_TEAMS}")
        return members[0] if members else NOBODY

    def _names(self, account: str) -> list[str]:
        student = self.students.accounts[account]
        return list(filter(None, (student.name or account, student.listed_name)))

    def _is_called(self, account: str, joined: str) -> bool:
        return not self.students.accounts[account].name or any(
            all(plain(word) in joined for word in name_words(name)) for name in self._names(account)
        )


def after_title(
    names: Collection[str], separator: str, find: Callable[[str], list[str]]
) -> dict[str, list[str]]:
    """Return who may own each of these names, which begin with one title and end in a user's name.

    Both may have the separator in them. The title is the shortest that explains the most names.
    One of several words must explain two, or end in a number: `bot-jin-lee` is not from `lee`.
    """
    best: dict[str, list[str]] = {}
    words = min(names).split(separator)
    for count in range(1, len(words)):
        title = separator.join(words[:count]) + separator
        if not all(name.startswith(title) for name in names):
            break
        found = {name: accounts for name in names if (accounts := find(name[len(title) :]))}
        is_sure = count == 1 or len(found) > 1 or words[count - 1][-1:].isdigit()
        if is_sure and len(found) > len(best):
            best = found
    return best
