"""The folder of a hall's Redis: one server at a time, and none on data that is not whole."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.home import FORMAT, Home

RESTORE_ADVICE: Final = "`parlour restore FILE --replace` sets it aside and restores a backup"
_MARKER: Final = "has-data.json"
_MANIFEST: Final = "appendonlydir/appendonly.aof.manifest"


@contextmanager
def locked(folder: Path) -> Iterator[int]:
    """Yields a descriptor. A process that inherits it holds the lock until it ends."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ParlourError(
                ErrorCode.HALL_RUNNING,
                f"another Redis is using {folder}; `lsof +D` on that folder names its process",
            ) from None
        yield descriptor
    finally:
        os.close(descriptor)


def note_data(home: Home) -> None:
    """From now on, an empty folder means that the data is lost."""
    if not home.has(_MARKER):
        home.write(home.path / _MARKER, f'{{"format":{FORMAT}}}')


def has_kept_data(home: Home) -> bool:
    return home.has(_MARKER) or any(home.path.glob("redis/appendonly*"))


def require_whole(home: Home) -> None:
    """Redis itself would start empty on missing data."""
    folder = home.path / "redis"
    names = {path.name for path in folder.glob("appendonlydir/appendonly.aof.[0-9]*")}
    listed = _listed(folder)
    if (folder / "appendonly.aof").exists() or (listed and listed <= names):
        return
    if listed:
        problem = f"lacks {', '.join(sorted(listed - names))}"
    elif names:
        problem = f"lacks {_MANIFEST}, the list of its files"
    elif home.has(_MARKER):
        problem = f"is gone (to start an empty hall, delete {home.path / _MARKER})"
    else:
        return
    raise ParlourError(
        ErrorCode.BAD_STORE, f"the hall's data in {folder} {problem}; {RESTORE_ADVICE}"
    )


def rebuild_manifest(home: Home) -> bool:
    """Returns whether it did. With more files than two, nothing says which of them count."""
    folder = home.path / "redis"
    bases, changes = (
        list(folder.glob(f"appendonlydir/appendonly.aof.[0-9]*.{kind}.*"))
        for kind in ("base", "incr")
    )
    if _listed(folder) or (len(bases), len(changes)) != (1, 1):
        return False
    with locked(folder):
        lines = (
            f"file {path.name} seq {path.name.split('.')[2]} type {kind}\n"
            for path, kind in ((bases[0], "b"), (changes[0], "i"))
        )
        home.write(folder / _MANIFEST, "".join(lines))
    return True


def _listed(folder: Path) -> set[str]:
    """The files that the manifest names, but for those that Redis has done with."""
    if not (folder / _MANIFEST).exists():
        return set()
    lines = map(str.split, (folder / _MANIFEST).read_text(errors="replace").splitlines())
    return {it[1] for it in lines if len(it) >= 6 and it[0] == "file" and it[5] != "h"}
