"""Guards the folder of a hall's Redis against a second server, and against missing files."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from parlour import ErrorCode, ParlourError
from parlour_ops.home import FORMAT, Home

RESTORE_ADVICE: Final = "`parlour restore FILE --replace` sets it aside and restores a backup"
_MARKER: Final = "has-data.json"
_MANIFEST: Final = "appendonlydir/appendonly.aof.manifest"


@contextmanager
def locked(folder: Path) -> Iterator[int]:
    """Lock the folder, and yield a file descriptor. A process that inherits it holds the lock."""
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
    """Record that the hall has data, so that an empty folder later counts as lost data."""
    if not home.has(_MARKER):
        home.write(home.path / _MARKER, f'{{"format":{FORMAT}}}')


def has_kept_data(home: Home) -> bool:
    return home.has(_MARKER) or any(home.path.glob("redis/appendonly*"))


def require_whole(home: Home) -> None:
    """Refuse if any of Redis's files is missing, since Redis itself would just start empty."""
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
    """Rebuild Redis's lost list of its files, and return whether that was done.

    It needs exactly one base file and one file of changes. Otherwise it cannot tell which count.
    """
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
    """Return the files that the manifest names, leaving out those that Redis no longer needs."""
    if not (folder / _MANIFEST).exists():
        return set()
    lines = map(str.split, (folder / _MANIFEST).read_text(errors="replace").splitlines())
    return {line[1] for line in lines if len(line) >= 6 and line[0] == "file" and line[5] != "h"}
