"""Whether two descriptions are of the same student, and how sure that is."""

import re
from typing import Final, NamedTuple

from parlour.messages.accounts import Student
from parlour_course.class_lists.names import name_key

KINDS: Final = ("id", "platform_id", "email", "username", "github")
"""The kinds of which a student has one id each, the surest first."""
SHORTEST_ID: Final = 4
"""A shorter registrar's id may be just a row's number, so it is not enough by itself."""

_PARTICIPANT: Final = re.compile(r"(?:Participante?|Teilnehmer\S*?)[\s_]*(\d+)", re.IGNORECASE)


class Likeness(NamedTuple):
    """What two descriptions agree on. Of two likenesses, the greater is the surer."""

    kinds: tuple[bool, ...]
    """For each of `KINDS`, whether they have the same id."""
    other_id: bool
    """True for a participant's number, a short id, or an id of unknown kind."""
    name: bool

    @property
    def is_by_id(self) -> bool:
        return any(self.kinds) or self.other_id


def id_key(text: str) -> str:
    """Return an id without capitals, and a number without the zeros that a spreadsheet drops."""
    text = text.strip().casefold()
    return text.lstrip("0") or text if text.isdigit() else text


def participant_number(text: str) -> str:
    """Return the number in Moodle's `Participant 12`, or "" for any other text."""
    return found[1] if (found := _PARTICIPANT.fullmatch(text)) else ""


def every_id(student: Student) -> list[str]:
    ids = (getattr(student, kind) for kind in KINDS)
    return list(filter(None, (*ids, *student.participants, *student.aliases)))


class Identity:
    """A student's ids and names, in the forms that are compared."""

    def __init__(self, student: Student, account: str = "") -> None:
        numbers = filter(None, map(participant_number, student.aliases))
        self.participants = set(map(id_key, (*student.participants, *numbers)))
        self.untyped = {id_key(text) for text in student.aliases if not participant_number(text)}
        self.ids = {kind: id_key(text) for kind in KINDS if (text := getattr(student, kind))}
        if student.id in student.aliases:  # it came from a column that did not say its kind
            del self.ids["id"]
        self.has_short_id = len(student.id) < SHORTEST_ID
        self.names = set(map(name_key, filter(None, (student.name, student.listed_name))))
        # Without a name, the login or GitHub Classroom's identifier may be one.
        self.possible_names = self.names or set(map(name_key, (account, *student.aliases))) - {""}

    @property
    def keys(self) -> set[str]:
        """Every id, of whatever kind."""
        return {*self.ids.values(), *self.participants, *self.untyped}

    def conflicts(self, other: "Identity") -> set[str]:
        """Return the kinds of which the two have different ids."""
        return {kind for kind, key in self.ids.items() if other.ids.get(kind, key) != key}

    def is_stranger_to(self, other: "Identity") -> bool:
        """Whether both have a name, and the names have no word in common."""
        mine, theirs = (set(" ".join(one.names).split()) for one in (self, other))
        return bool(mine and theirs) and mine.isdisjoint(theirs)

    def likeness(self, other: "Identity") -> Likeness | None:
        """Return what the two agree on, or None if they are not the same student."""
        same_name = not self.possible_names.isdisjoint(other.possible_names)
        name_allows = same_name or not (self.names and other.names)
        agreed = {kind for kind, key in self.ids.items() if other.ids.get(kind) == key}
        conflicts = self.conflicts(other)
        untyped = self.untyped & {*other.ids.values(), *other.untyped}
        untyped |= other.untyped & set(self.ids.values())
        if name_allows:  # a student's second id is among the untyped ones
            conflicts -= {kind for kind in conflicts if {self.ids[kind], other.ids[kind]} & untyped}
        # Another student may have the same number, so it counts only where the names allow it.
        numbers = untyped | (self.participants & other.participants)
        if "id" in agreed and self.has_short_id and other.has_short_id:
            agreed.remove("id")
            numbers.add(self.ids["id"])
        other_id = bool(numbers) if name_allows else not all(map(str.isdigit, untyped))
        found = Likeness(tuple(kind in agreed for kind in KINDS), other_id, same_name)
        if not conflicts:
            return found if found.is_by_id or same_name else None
        if "id" in conflicts:  # a user name may have passed to somebody else
            agreed -= {"username", "github"}
        is_confirmed = same_name or ("id" in agreed and not self.is_stranger_to(other))
        return found if len(agreed) > 1 or (agreed and is_confirmed) else None
