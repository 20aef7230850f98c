"""Gradescope's export: a folder for each hand-in, and one file that says whose each is."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Final

import msgspec
import yaml

from parlour._text import printable
from parlour.errors import bad_bot
from parlour.messages.accounts import Student
from parlour_course.platforms.layouts import Part
from parlour_course.platforms.owners import Owner, Owners

METADATA: Final = "submission_metadata.yml"
MAX_METADATA_BYTES: Final = 64 << 20


class _Submitter(msgspec.Struct, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=":{}".format):
    submitters: list[_Submitter] = []
    created_at: str = ""


def gradescope_parts(folder: Path, paths: Sequence[Path], owners: Owners) -> list[Part]:
    submissions = _read_metadata(folder / METADATA)
    present = {path.name for path in paths} - {METADATA}
    parts = []
    for name in sorted(present | set(submissions)):
        if name not in submissions:
            owner, time = Owner(problem=f"is not in {METADATA}"), None
        else:
            owner = owners.in_gradescope(
                [
                    Student(name=one.name, id=one.sid, email=one.email)
                    for one in submissions[name].submitters
                ]
            )
            time = _time(submissions[name].created_at)
        note = "" if time else "has no date that can be read"
        # A name that only the metadata has is never opened.
        own_name = name if name in present else None
        parts.append(Part(folder / name, own_name, name, owner.account, owner, time, note=note))
    return parts


def _read_metadata(path: Path) -> dict[str, _Submission]:
    if path.stat().st_size > MAX_METADATA_BYTES:
        raise bad_bot(f"{METADATA} is at most {MAX_METADATA_BYTES >> 20} MiB")
    try:
        # This loader builds no objects, and leaves an id such as 0073 as text.
        return msgspec.convert(
            yaml.load(path.read_bytes(), yaml.BaseLoader), dict[str, _Submission]
        )
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
        why = printable(" ".join(str(error).split()), 200)
        raise bad_bot(f"{METADATA} cannot be read: {why}") from None


def _time(text: str) -> datetime | None:
    """Read a time as Ruby writes it, such as `2027-03-19 16:55:01.000000000 -07:00`."""
    try:
        return datetime.fromisoformat(re.sub(r" (?=Z$|[+-][\d:]+$)", "", text))
    except ValueError:
        return None
