"""What each platform says in the names of its download's files: whose they are, and of when."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Final, NamedTuple

from parlour_course.platforms.owners import NOBODY, Owner, Owners, after_title, only

_MOODLE: Final = re.compile(r"((.+?)(?:_(\d+))?)_assignsubmission_(?:file_?(.*)|.*)")
_CANVAS: Final = re.compile(r"_(LATE_|late_)?(\d+)_(?:\d+_(.+)|(?:text|link)\.html)")
_BLACKBOARD: Final = re.compile(r"((.+?)_attempt_(\d{4}(?:-\d\d){5}))(?:_(.+)|\.txt)")
_BRIGHTSPACE: Final = re.compile(
    r"((\d+-\d+) - (.+?) - ([^-]*20\d\d(?:-\d\d-\d\d)?[^\d-]{1,5}\d\d?[:_h ]*\d\d[^-]*?))"
    r"(?: - (.+))?"
)
_BRIGHTSPACE_TIMES: Final = [
    f"{day} {hour}"
    for day in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
    for hour in ("%I:%M %p", "%H:%M")
]


class Part(NamedTuple):
    """A file or a folder of a download."""

    path: Path
    name: str | None
    """The name that its author gave a file. It is None for what the platform itself wrote."""
    attempt: str
    """What the parts of one hand-in have in common."""
    sender: str
    """What the attempts of one student have in common."""
    owner: Owner
    time: datetime | None = None
    is_late: bool = False
    may_be_renamed: bool = False
    """Canvas calls a second `bot.py` `bot-1.py`."""
    note: str = ""


def has_layout(name: str) -> bool:
    """Whether a platform gave a file this name."""
    patterns = _MOODLE, _BLACKBOARD, _BRIGHTSPACE
    return any(pattern.fullmatch(name) for pattern in patterns) or bool(_CANVAS.search(name))


def parts_of(folder: Path, paths: Sequence[Path], owners: Owners) -> list[Part]:
    parts, blackboard, others = [], [], []
    for path in paths:
        if found := _MOODLE.fullmatch(path.name):
            owner = owners.in_moodle(found[2], found[3] or "-")
            parts.append(Part(path, found[4], found[1], found[1], owner))
        elif found := _BLACKBOARD.fullmatch(path.name):
            blackboard.append((path, found))
        elif found := _BRIGHTSPACE.fullmatch(path.name):
            parts.append(_from_brightspace(path, found, owners))
        elif path.is_file() and _CANVAS.search(path.name):
            parts.append(_from_canvas(path, owners))
        elif path.name != "index.html":  # Brightspace's table of contents
            others.append(path)
    return [*parts, *_from_blackboard(blackboard, owners), *_named_freely(folder, others, owners)]


def _from_canvas(path: Path, owners: Owners) -> Part:
    """A group's name may end in a number, so any of the numbers could be the student's."""
    readings = []
    for underscore in re.finditer("_", path.name):
        label = path.name[: underscore.start()]
        found = _CANVAS.fullmatch(path.name, underscore.start())
        if found and not label.endswith("_LATE"):
            sender, owner = f"{label}_{found[2]}", owners.in_canvas(label, found[2])
            part = Part(path, found[3], sender, sender, owner, is_late=bool(found[1]))
            readings.append(part._replace(may_be_renamed=True))
    if not readings:
        return Part(path, path.name, path.name, path.name, NOBODY)
    if owned := [part for part in readings if part.owner.account]:
        return owned[-1]._replace(owner=only([part.owner.account for part in owned]))
    return next((part for part in readings if part.owner is not NOBODY), readings[0])


def _from_brightspace(path: Path, found: re.Match[str], owners: Owners) -> Part:
    part = Part(path, found[5] or "", found[1], found[2], owners.in_brightspace(found[3]))
    written = " ".join(found[4].replace(",", " ").split())
    written = re.sub(r" (\d\d?)[:_h ]*(\d\d)( [AP]M)?$", r" \1:\2\3", written)
    for form in _BRIGHTSPACE_TIMES:
        with suppress(ValueError):
            return part._replace(time=datetime.strptime(written, form))
    return part._replace(note="has a date that cannot be read, so it is taken to have none")


def _from_blackboard(files: list[tuple[Path, re.Match[str]]], owners: Owners) -> Iterator[Part]:
    senders = _by_title({found[2] for _, found in files}, "_", owners.by_username)
    for path, found in files:
        if found[4] is None and path.is_file():  # a receipt, which names the user
            with path.open(encoding="utf-8", errors="replace") as receipt:
                named = re.search(r"\(([^()]+)\)\s*$", receipt.readline(1000))
            if named and found[2].endswith(f"_{named[1]}"):
                senders[found[2]] = owners.by_username(named[1])
    for path, found in files:
        part = Part(path, found[4], found[1], found[2], only(senders.get(found[2], [])))
        try:
            yield part._replace(time=datetime.strptime(found[3], "%Y-%m-%d-%H-%M-%S"))
        except ValueError:
            yield part._replace(owner=Owner(problem="has a date that does not exist"))


def _named_freely(folder: Path, paths: list[Path], owners: Owners) -> Iterator[Part]:
    """Each is named after a student, or as in GitHub Classroom after the assignment and a user."""
    stems = {path: path.name if path.is_dir() else _stem(path.name) for path in paths}
    # GitHub's own tool clones into a folder that is named after the assignment.
    title = folder.name.removesuffix("submissions") if folder.name.endswith("-submissions") else ""
    found = {
        stem: owners.by_github_name(stem[len(title) :])
        if title and stem.startswith(title)
        else owners.by_anything(stem)
        for stem in stems.values()
    }
    if not title:
        unknown = {stem for stem, accounts in found.items() if not accounts}
        # Among files that begin otherwise, a lone `jin-lee` is a name, but `week-3-lee` is not.
        starts = Counter(stem.partition("-")[0] for stem in unknown)
        titled = {
            stem
            for stem in unknown
            if len(found) == 1 or starts[stem.partition("-")[0]] > 1 or re.search(r"\d-", stem)
        }
        found |= _by_title(titled, "-", owners.by_github_name)
    for path, stem in stems.items():
        yield Part(path, path.name, path.name, path.name, only(found[stem]))


def _stem(name: str) -> str:
    return re.sub(r"(\.tar)?\.[^.]+$", "", name)


def _by_title(
    names: set[str], separator: str, find: Callable[[str], list[str]]
) -> dict[str, list[str]]:
    """Return the owners of names that begin with a title."""
    alike = defaultdict(list)
    for name in names:
        alike[name.partition(separator)[0]].append(name)
    found: dict[str, list[str]] = {}
    for group in alike.values():
        found |= after_title(group, separator, find)
    return found
