"""Writing the files that commands are asked for, without replacing one that the user needs.

For each file that Parlour writes, it keeps a hash of the contents and their kind in PARLOUR_HOME.
A file is replaced with no question only if it is unchanged since, and of the same kind. Marks must
also be of the same tournament, which is the file's `subject`.
"""

import re
import sys
from collections.abc import Mapping
from enum import StrEnum
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Final

import click

from parlour import ErrorCode, ParlourError
from parlour._text import printable
from parlour_ops.home import Home

STANDARD_OUTPUT: Final = Path("-")
FILE: Final = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)

games_csv_option = click.option(
    "--games-csv", type=FILE, help="Write a row for each game and seat; - prints them."
)


class Output(StrEnum):
    """The kinds of file. Each value is stored, and shown in questions."""

    STANDINGS = "standings"
    REPORT = "a report"
    GAMES = "a list of games"
    MARKS = "a list of marks"
    GRADEBOOK = "a gradebook"
    FEEDBACK = "a student's page"
    REPLAY = "a replay"
    HANDS = "hand histories"
    HAND_IN = "a hand-in"


def require_writable(
    paths: Mapping[Output, Path | None], beside: Path | None = None, subject: str = ""
) -> None:
    """Ask, before long work, about each file that would be lost.

    `beside` is another file that the same command writes.
    """
    taken = [beside.resolve()] if beside else []
    for kind, path in paths.items():
        if path is None or path == STANDARD_OUTPUT:
            continue
        if path.resolve() in taken and (path.is_file() or not path.exists()):
            raise ParlourError(ErrorCode.BAD_FILE, f"{path} is given for two outputs")
        taken.append(path.resolve())
        if not path.resolve().parent.is_dir():
            raise ParlourError(ErrorCode.BAD_FILE, f"there is no folder for {path}")
        what = _describe(kind, subject)
        is_foreign = path.is_file() and path.stat().st_size and not _mark(path, what).exists()
        question = f"{path} exists, and Parlour did not write it as {what}. Replace it?"
        if is_foreign and not confirm(question):
            raise ParlourError(ErrorCode.BAD_FILE, f"{path} is left as it is; give another name")


def write(
    path: Path, kind: Output, content: str | bytes, subject: str = "", *, is_private: bool = False
) -> None:
    data = content.encode() if isinstance(content, str) else content
    if path == STANDARD_OUTPUT:
        click.echo(data, nl=False)
        return
    if is_private:
        path.touch(mode=0o600)
    path.write_bytes(data)
    if path.is_file():
        _mark(path, _describe(kind, subject)).touch()


def file_stem(name: str) -> str:
    """Return a name that is safe for a file or a folder. No two names get the same one."""
    return re.sub(r"^\.|[^\w .-]", lambda char: f"%{ord(char[0]):02X}", name)


def confirm(question: str) -> bool:
    """Ask a question once, on standard input. Any answer but y or yes means no."""
    click.echo(f"{printable(question)} [y/n] ", nl=False, err=True)
    answer = sys.stdin.readline()
    if not (sys.stdin.isatty() and answer.endswith("\n")):
        click.echo(err=True)
    return answer.strip().lower() in ("y", "yes")


def _describe(kind: Output, subject: str) -> str:
    return f"{kind} for {subject}" if subject else kind


def _mark(path: Path, what: str) -> Path:
    with path.open("rb") as file:
        found = file_digest(file, lambda: sha256(what.encode()))
    return Home.from_environment().folder("written") / found.hexdigest()[:32]
