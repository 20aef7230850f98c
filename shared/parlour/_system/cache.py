"""The folder for what Parlour can make again: built bots, unpacked archives, the poker tables."""

import os
import shutil
import stat
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

import platformdirs

BLOCK_BYTES: Final = 4096
"""The least room that a file takes on a disk."""


def cache_folder(name: str, setting: str = "PARLOUR_CACHE") -> Path:
    chosen = os.environ.get(setting) or os.environ.get("PARLOUR_CACHE")
    folder = Path(chosen or platformdirs.user_cache_dir("parlour")) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def bot_folder(name: str) -> Path:
    """A folder for copies of bots. A runner names a place of its own, which it empties."""
    return cache_folder(name, "PARLOUR_BOT_CACHE")


def delete_folder(folder: Path) -> None:
    """Delete a folder if it exists, even where a bot's build has locked the folders in it."""
    for _ in _unlock_all(folder):
        pass
    shutil.rmtree(folder, ignore_errors=True)


def trim_cache(folder: Path, max_bytes: int) -> None:
    """Keep the newest things in a cache's folders that fit in `max_bytes`. None may be in use.

    Paths that differ only in their suffix, such as a build and the file which says that it is
    done, stay or go together.
    """
    groups = defaultdict(list)
    for path in folder.glob("*/*"):
        groups[path.with_suffix("")].append(path)
    room = max_bytes
    for paths in sorted(groups.values(), key=_last_change, reverse=True):
        size = sum(max(BLOCK_BYTES, found.st_size) for path in paths for found in _unlock_all(path))
        if size <= room:
            room -= size
            continue
        # The files go first, so that a build which is half deleted is never taken to be done.
        for path in sorted(paths, key=Path.is_dir):
            if path.is_dir():
                delete_folder(path)
            else:
                path.unlink(missing_ok=True)


def _last_change(paths: list[Path]) -> float:
    return max(path.lstat().st_mtime for path in paths)


def _unlock_all(top: Path) -> Iterator[os.stat_result]:
    """Yield the status of a path and of all that is in it, and let the owner into each folder."""
    unread = [str(top)]
    while unread:
        path = unread.pop()
        with suppress(OSError):
            yield (found := os.lstat(path))
            if stat.S_ISDIR(found.st_mode):
                if found.st_mode & stat.S_IRWXU != stat.S_IRWXU:
                    Path(path).chmod(found.st_mode | stat.S_IRWXU)
                with os.scandir(path) as entries:
                    unread += (entry.path for entry in entries)
