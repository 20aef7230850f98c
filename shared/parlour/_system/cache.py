"""The folder for what Parlour can make again: built bots, unpacked archives, the poker tables."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import platformdirs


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
    for parent, folders, _ in os.walk(folder):
        for name in folders:
            with suppress(OSError):
                if not (inner := Path(parent, name)).is_symlink():
                    inner.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)


def trim_cache(folder: Path, max_bytes: int) -> None:
    """Delete the oldest things in a cache's folders until the rest fit. Nothing may be in use."""
    entries = sorted(folder.glob("*/*"), key=lambda path: path.lstat().st_mtime, reverse=True)
    total = 0
    for entry in entries:
        total += _size_of(entry)
        if total > max_bytes:
            delete_folder(entry) if entry.is_dir() else entry.unlink()


def _size_of(path: Path) -> int:
    size = path.lstat().st_size
    for parent, folders, names in os.walk(path):
        with suppress(OSError):
            size += sum(max(4096, Path(parent, name).lstat().st_size) for name in folders + names)
    return size
