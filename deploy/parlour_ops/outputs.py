"""Writing the files that commands are asked for, without replacing one of the user's own.

The hashes of the files that Parlour wrote are kept in PARLOUR_HOME, so that it knows them again.
"""

import sys
from hashlib import sha256
from pathlib import Path
from typing import Final

import click

from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.home import Home

STANDARD_OUTPUT: Final = Path("-")
FILE: Final = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)

games_csv_option = click.option(
    "--games-csv", type=FILE, help="Write a row for each game and seat; - prints them."
)


def require_writable(*paths: Path | None) -> None:
    """Called before long work. It asks about any file that is not as Parlour left it."""
    for path in paths:
        if path is None or path == STANDARD_OUTPUT:
            continue
        if not path.resolve().parent.is_dir():
            raise ParlourError(ErrorCode.BAD_FILE, f"there is no folder for {path}")
        is_foreign = (
            path.is_file() and path.stat().st_size and not _mark(path.read_bytes()).exists()
        )
        if is_foreign and not confirm(f"{path} exists, and Parlour did not write it. Replace it?"):
            raise ParlourError(ErrorCode.BAD_FILE, f"{path} is left as it is; give another name")


def write(path: Path, content: str | bytes, *, is_private: bool = False) -> None:
    data = content.encode() if isinstance(content, str) else content
    if path == STANDARD_OUTPUT:
        click.echo(data, nl=False)
        return
    if is_private:
        path.touch(mode=0o600)
    path.write_bytes(data)
    _mark(data).touch()


def confirm(question: str) -> bool:
    """Asks once, on standard input. Anything but y or yes is a no."""
    click.echo(f"{printable(question)} [y/n] ", nl=False, err=True)
    answer = sys.stdin.readline()
    if not (sys.stdin.isatty() and answer.endswith("\n")):
        click.echo(err=True)
    return answer.strip().lower() in ("y", "yes")


def _mark(data: bytes) -> Path:
    return Home.from_environment().folder("written") / sha256(data).hexdigest()[:32]
