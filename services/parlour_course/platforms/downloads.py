"""A platform's download of all hand-ins, sorted by student."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from parlour import ErrorCode, ParlourError
from parlour._bots.clutter import is_litter, left_out_text
from parlour._bots.files import BotFiles, read_archive
from parlour._bots.reading import read_bot_files, select_bot_files
from parlour._text import printable
from parlour.errors import bad_bot
from parlour.messages import submissions
from parlour.messages.accounts import Student
from parlour_course.platforms.gradescope import METADATA, gradescope_parts
from parlour_course.platforms.layouts import Part, has_layout, parts_of
from parlour_course.platforms.owners import NOBODY, Owners

MAX_BYTES: Final = 1 << 30
MAX_FILES: Final = 50_000

_LIMITS: Final = submissions.MAX_UNPACKED_BYTES, submissions.MAX_FILES
_NUMBERED: Final = re.compile(r"(.+)-\d{1,2}(\.[^.]+|)")
_FOUND_BY_NAME: Final = (".py", ".java", ".js", ".mjs", ".toml", "")
"""Files that are found without their whole name being written anywhere, as a module is."""


@dataclass(frozen=True)
class Imported:
    owner: str
    """An account. For a team's work, it is a member's."""
    files: dict[str, bytes]
    time: datetime | None = None
    """When the platform got it, if the download says."""
    is_late: bool = False
    """True if the platform flagged it as late."""
    left_out: str = ""
    """A sentence that names the clutter which was left out of it, if any was."""


@dataclass
class Download:
    hand_ins: list[Imported] = field(default_factory=list)
    """The work that is taken in, with each student's or team's attempts in order."""
    problems: list[str] = field(default_factory=list)
    """What is not taken in, and why."""
    notes: list[str] = field(default_factory=list)


def read_download(
    path: Path,
    students: Mapping[str, Student],
    teams: Mapping[str, Sequence[str]],
    zone: tzinfo | None = None,
) -> Download:
    """Read an archive or a folder. A time without a zone is in `zone`, or else in the machine's."""
    owners = Owners(students, teams)
    if path.is_dir():
        return _sorted_out(_parts_in(path.resolve(), owners), owners, zone)
    if path.stat().st_size > MAX_BYTES:
        raise ParlourError(ErrorCode.TOO_LARGE, f"a download is at most {MAX_BYTES >> 20} MiB")
    with TemporaryDirectory() as folder:
        whole = read_archive(path.name, path.read_bytes(), MAX_BYTES, MAX_FILES)
        for name, data in whole.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        download = _sorted_out(_parts_in(Path(folder), owners), owners, zone)
    download.notes += filter(None, [left_out_text(whole.left_out)])
    return download


def _parts_in(folder: Path, owners: Owners) -> list[Part]:
    paths = sorted(path for path in folder.iterdir() if not is_litter(path.name))
    if (folder / METADATA).is_file():
        return gradescope_parts(folder, paths, owners)
    parts = parts_of(folder, paths, owners)
    if [part.owner for part in parts] == [NOBODY] and _is_wrapper(parts[0].path):
        inner = _parts_in(parts[0].path, owners)
        if any(part.owner is not NOBODY or has_layout(part.path.name) for part in inner):
            return inner
    return parts


def _is_wrapper(path: Path) -> bool:
    """Whether this may be a folder around the whole download."""
    return path.is_dir() and not path.is_symlink() and not has_layout(path.name)


def _sorted_out(parts: list[Part], owners: Owners, zone: tzinfo | None) -> Download:
    download = Download()
    attempts = defaultdict(list)
    for part in parts:
        attempts[part.attempt].append(part)
    by_owner: defaultdict[tuple[bool, str], list[tuple[Part, Imported]]] = defaultdict(list)
    for attempt, same in attempts.items():
        first, label = same[0], printable(attempt, 200)
        if not (account := first.owner.account):
            download.problems.append(f"{label} {first.owner.problem}")
            continue
        try:
            files, clutter = _files_of(same)
            if first.may_be_renamed:
                files = _with_own_names(files, account, download.notes)
            files, inner = select_bot_files(files, *_LIMITS)
        except ParlourError as error:
            download.problems.append(f"{label}: {error.message}")
            continue
        if left_out := left_out_text([*clutter, *inner]):
            download.notes.append(f"{label}: {left_out}")
        if first.note:
            download.notes.append(f"{label} {first.note}.")
        hand_in = Imported(account, files, _aware(first.time, zone), first.is_late, left_out)
        team = owners.team_of.get(account)
        by_owner[team is not None, team or account].append((first, hand_in))
    for (is_team, name), found in by_owner.items():
        if in_order := _in_order(found):
            download.hand_ins += in_order
        else:
            labels = printable(" and ".join(part.attempt for part, _ in found), 400)
            whose = f"the team {printable(name, 60)}" if is_team else name
            download.problems.append(f"{labels} may each be from {whose}; keep only the right one")
    return download


def _aware(time: datetime | None, zone: tzinfo | None) -> datetime | None:
    if time is None or time.tzinfo:
        return time
    return time.replace(tzinfo=zone) if zone else time.astimezone()


def _in_order(found: list[tuple[Part, Imported]]) -> list[Imported]:
    """Return one student's or team's attempts in order, or nothing if that would be a guess."""
    senders = {(hand_in.owner, part.sender) for part, hand_in in found}
    if len(senders) > len({owner for owner, _ in senders}):
        return []  # one of them is a namesake's, or a stray copy
    first = found[0][1]
    if all((other.files, other.time) == (first.files, first.time) for _, other in found):
        return [first]  # Moodle may give each member a copy of the team's work
    by_time = {hand_in.time: hand_in for _, hand_in in found if hand_in.time}
    return [by_time[time] for time in sorted(by_time)] if len(by_time) == len(found) else []


def _files_of(parts: list[Part]) -> BotFiles:
    files, left_out = dict[str, bytes](), list[str]()
    for path, own_name, *_ in parts:
        if own_name is None:
            continue
        if path.is_symlink():
            raise bad_bot("it is a link, and not a file")
        if path.is_dir():
            found = read_bot_files(path, *_LIMITS)
        elif path.is_file() and path.stat().st_size <= MAX_BYTES:
            found = BotFiles({own_name or path.name: path.read_bytes()}, ())
        else:
            raise bad_bot(f"it is not a file of at most {MAX_BYTES >> 20} MiB")
        left_out += found.left_out
        for name, data in found.files.items():
            if files.setdefault(name, data) != data:
                raise bad_bot(f"it has two files named '{printable(name, 100)}'")
    if not files:
        raise bad_bot("it has no file")
    return BotFiles(files, tuple(left_out))


def _with_own_names(files: dict[str, bytes], account: str, notes: list[str]) -> dict[str, bytes]:
    """Take off the number that Canvas adds to a file that came again, where the number is its."""

    def is_mentioned(text: str) -> bool:
        return any(text.encode(errors="replace") in data for data in files.values())

    found = {name: _NUMBERED.fullmatch(name) for name in files}
    bare = {name: parts[1] + parts[2] if parts else name for name, parts in found.items()}
    counts, renamed = Counter(bare.values()), {}
    for name, data in files.items():
        suffix = Path(name).suffix
        is_canvases = (
            bare[name] != name
            and counts[bare[name]] == 1
            and not is_mentioned(name.removesuffix(suffix))
            and (suffix in _FOUND_BY_NAME or is_mentioned(bare[name]))
        )
        renamed[bare[name] if is_canvases else name] = data
        if is_canvases:
            change = printable(f"{name} is taken as {bare[name]}", 200)
            notes.append(f"{account}'s {change}, since Canvas numbers a file that comes again.")
    return renamed
