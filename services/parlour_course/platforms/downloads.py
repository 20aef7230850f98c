"""A platform's download of all hand-ins, sorted by student."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from parlour import ParlourError
from parlour._bots.files import is_litter, read_zip
from parlour._bots.source import read_files
from parlour.messages.accounts import Student
from parlour_course.class_lists.enrolment import Students
from parlour_course.class_lists.sheet import plain

MAX_BYTES: Final = 1 << 30
MAX_FILES: Final = 50_000

_MOODLE: Final = re.compile(r"(.+?)_(\d+)_assignsubmission_(?:(file)_?(.*)|.*)")
_CANVAS: Final = re.compile(r"([^_]+)_(?:LATE_|late_)?(\d+)_\d+_(.+?)(?:-\d+)?(\.[^.]+)?")
_BLACKBOARD: Final = re.compile(r".+_([^_]+)_attempt_[\d-]+(?:_(.+)|\.txt)")


@dataclass
class Download:
    files: dict[str, dict[str, bytes]] = field(default_factory=dict)
    """Each account's files, by name."""
    problems: list[str] = field(default_factory=list)


def read_download(path: Path, accounts: Mapping[str, Student]) -> Download:
    if path.is_dir():
        return _read_folder(path, accounts)
    with TemporaryDirectory() as folder, path.open("rb") as file:
        for name, data in read_zip(file.read(MAX_BYTES), MAX_BYTES, MAX_FILES).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        return _read_folder(Path(folder), accounts)


def _read_folder(folder: Path, accounts: Mapping[str, Student]) -> Download:
    students, download = Students(accounts), Download()
    entries = sorted(path for path in folder.iterdir() if not is_litter(path.name))
    if len(entries) == 1 and entries[0].is_dir() and not _owners(entries[0].name, students)[0]:
        inner = _read_folder(entries[0], accounts)
        if inner.files:
            return inner
    whole: dict[str, str] = {}
    for entry in entries:
        owners, name = _owners(entry.name, students)
        if name is None:
            continue  # the platform's own note
        if len(owners) != 1:
            why = f"may be from {' or '.join(owners[:5])}" if owners else "matches no student"
            download.problems.append(f"{entry.name} {why}")
        elif name in ("", entry.name) and whole.setdefault(owners[0], entry.name) != entry.name:
            download.problems.append(f"{entry.name} is a second one of {owners[0]}'s")
        else:
            try:
                files = read_files(entry)
            except ParlourError as error:
                download.problems.append(f"{entry.name}: {error.message}")
                continue
            renamed = {name: files[entry.name]} if name and entry.name in files else files
            download.files.setdefault(owners[0], {}).update(renamed)
    return download


def _owners(entry: str, students: Students) -> tuple[list[str], str | None]:
    """The accounts that a file or folder may be from, and the name that its author gave it."""
    name: str | None = entry
    if found := _MOODLE.fullmatch(entry):
        guesses, name = [Student(name=found[1], aliases=(f"Participant {found[2]}",))], found[4]
    elif found := _CANVAS.fullmatch(entry):
        joined = (student for key, student in _joined_names(students) if key == plain(found[1]))
        guesses, name = [Student(aliases=(found[2],)), *joined], found[3] + (found[4] or "")
    elif found := _BLACKBOARD.fullmatch(entry):
        guesses, name = [Student(aliases=(found[1],))], found[2]
    else:  # GitHub Classroom puts the assignment's name before the user's
        stems = dict.fromkeys([entry, entry.rpartition(".")[0]])
        endings = [stem.split("-", at)[-1] for stem in stems for at in range(stem.count("-") + 1)]
        guesses = [
            Student(name=text.replace("_", " "), aliases=(text,)) for text in endings if text
        ]
    return next(filter(None, map(students.matches, guesses)), []), name


def _joined_names(students: Students) -> Iterator[tuple[str, Student]]:
    """Canvas writes the family name and then the given one, with nothing between."""
    for account, student in students.accounts.items():
        words = (student.name or account).split()
        for at in range(len(words)):
            yield plain("".join(words[at:] + words[:at])), Student(name=" ".join(words))
