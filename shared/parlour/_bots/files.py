"""A bot's files: listing a folder, reading an archive and unpacking them, within limits."""

import io
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any, Final, NamedTuple

from filelock import FileLock

from parlour._bots.archives import Entry, check_entries, open_archive
from parlour._bots.clutter import (
    FOLDER_MARK,
    Tree,
    is_folder_mark,
    is_litter,
    kept_paths,
    shortened,
)
from parlour._bots.mending import is_program
from parlour._system.cache import bot_folder
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError, bad_bot

MAX_FILES: Final = 2000
MAX_BYTES: Final = 256 << 20
MAX_PATH: Final = 400
MAX_MANIFEST_BYTES: Final = 4096


class BotFiles(NamedTuple):
    files: dict[str, bytes]
    """Each file's contents, by its path with `/`."""
    left_out: tuple[str, ...] = ()
    """The paths of the clutter. A folder stands for all that is in it."""


class Listing(NamedTuple):
    paths: list[str]
    left_out: tuple[str, ...]


def list_folder(folder: Path, max_files: int = MAX_FILES) -> Listing:
    """List its files, links and folders' marks, relative to it and with `/`, without clutter."""

    def names_in(path: str) -> Collection[str]:
        with suppress(OSError):
            if not (path and (folder / path).is_symlink()):
                return {*os.listdir(folder / path), FOLDER_MARK}  # noqa: PTH208
        return ()

    def start_of(path: str) -> bytes:
        if not (folder / path).is_file():
            return b""
        with (folder / path).open("rb") as file:
            return file.read(MAX_MANIFEST_BYTES)

    paths, left_out = [], list[str]()
    for path in kept_paths(Tree(names_in, start_of), left_out):
        if is_folder_mark(path) or (folder / path).is_file() or (folder / path).is_symlink():
            paths.append(path)
            check_size(len(paths), 0, max_files=max_files)
    return Listing(sorted(paths), shortened(left_out, paths))


def files_in(folder: Path) -> list[str]:
    """The paths of the files of a bot that runs where it is, and so may follow links."""
    return [path for path in list_folder(folder).paths if (folder / path).is_file()]


def read_archive(
    name: str, data: bytes, max_bytes: int = MAX_BYTES, max_files: int = MAX_FILES
) -> BotFiles:
    """Unpack a zip or a tar archive, without its clutter, which counts against neither limit."""
    with open_archive(name, data) as entries:
        return read_entries(entries, max_bytes, max_files)


def read_zip(
    data: bytes, max_bytes: int = MAX_BYTES, max_files: int = MAX_FILES
) -> dict[str, bytes]:
    """Unpack a zip that a hall has stored. Only litter is left out, so its files stay the same."""
    with open_archive("the zip", data) as entries:
        by_path = _by_path(entry for entry in entries if not entry.is_folder)
        parts = {path: path.removesuffix(f"/{FOLDER_MARK}").split("/") for path in by_path}
        kept = {path for path in by_path if not any(map(is_litter, parts[path]))}
        return _read(by_path, kept, max_bytes, max_files)


def read_entries(
    entries: Sequence[Entry], max_bytes: int = sys.maxsize, max_files: int = sys.maxsize
) -> BotFiles:
    """Read the entries that are not clutter. Refuse links, and paths that escape."""
    by_path, root = _by_path(map(_as_file, entries)), dict[str, Any]()
    count = 0
    for path in by_path:
        folder = root
        for name in path.split("/"):
            check_entries(count := count + (name not in folder and name != FOLDER_MARK))
            folder = folder.setdefault(name, {})

    def names_in(path: str) -> Collection[str]:
        _check_path(path)
        names: dict[str, Any] = reduce(dict.__getitem__, filter(None, path.split("/")), root)
        if names and path in by_path:
            raise _file_and_folder(path)
        return names

    def start_of(path: str) -> bytes:
        return by_path[path].read(MAX_MANIFEST_BYTES) if path in by_path else b""

    left_out: list[str] = []
    kept = set(kept_paths(Tree(names_in, start_of), left_out))
    by_path |= {path: Entry.of(path, b"") for path in filter(is_folder_mark, kept)}
    return BotFiles(_read(by_path, kept, max_bytes, max_files), shortened(left_out, kept))


def _as_file(entry: Entry) -> Entry:
    """Turn a folder into its mark. Some archivers list the whole as a folder named `/`."""
    return Entry.of(f"{entry.name}/{FOLDER_MARK}".lstrip("/"), b"") if entry.is_folder else entry


def _by_path(entries: Iterable[Entry]) -> dict[str, Entry]:
    by_path: dict[str, Entry] = {}
    for entry in entries:
        name = entry.name.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match(r"/|[A-Za-z]:", name):
            raise bad_bot(f"the path '{printable(name, 100)}' leaves the bot's folder")
        if parts:
            by_path.pop(path := "/".join(parts), None)  # so that they stay in the archive's order
            by_path[path] = entry
    return by_path


def _read(
    by_path: Mapping[str, Entry], kept: Collection[str], max_bytes: int, max_files: int
) -> dict[str, bytes]:
    entries = {path: entry for path, entry in by_path.items() if path in kept}
    check_size(len(entries), sum(entry.size for entry in entries.values()), max_bytes, max_files)
    for path, entry in entries.items():
        _check_path(path)
        if entry.is_link:
            raise link_refused(path)
        for parent in map(str, PurePosixPath(path).parents):
            if parent in entries:
                raise _file_and_folder(parent)
    return {path: entry.read(entry.size + 1) for path, entry in entries.items()}


def _check_path(path: str) -> None:
    if re.search(r"[\0-\x1f]", path):
        raise bad_bot(f"the path '{printable(path, 100)}' has a control character")
    parts = path.encode(errors="replace").split(b"/")
    if len(path) > MAX_PATH or any(len(part) > 255 for part in parts):
        raise bad_bot(f"the path '{printable(path, 60)}' is too long")


def _file_and_folder(path: str) -> ParlourError:
    return bad_bot(f"'{printable(path, 100)}' is both a file and a folder")


def link_refused(path: str) -> ParlourError:
    return bad_bot(f"'{printable(path, 100)}' is a link; hand in the file itself")


def write_zip(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path in sorted(files):
            archive.writestr(zipfile.ZipInfo(path), files[path], zipfile.ZIP_DEFLATED)
    return data.getvalue()


def digest(files: Iterable[tuple[str, bytes]]) -> str:
    """One hash for a set of files, each given as its path and its contents."""
    return digest_of_hashes((path, sha256(data).hexdigest()) for path, data in files)


def digest_of_hashes(hashes: Iterable[tuple[str, str]]) -> str:
    """The SHA-256 of a list of each file's own SHA-256 and path, as `sha256sum` prints it."""
    lines = (f"{file_hash}  {path}\n" for path, file_hash in sorted(hashes))
    return sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()


def unpack(files: Mapping[str, bytes]) -> Path:
    """A folder in the cache that holds these files. It is written once."""
    folder = bot_folder("bots") / digest(files.items())[:24]
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            for path, data in files.items():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                if is_folder_mark(path):
                    continue
                (draft / path).write_bytes(data)
                if is_program(data):
                    (draft / path).chmod(0o755)
            draft.rename(folder)
    return folder


def check_size(
    count: int, size: int, max_bytes: int = MAX_BYTES, max_files: int = MAX_FILES
) -> None:
    if count > max_files:
        raise ParlourError(ErrorCode.TOO_LARGE, f"there may be at most {max_files:,} files")
    if size > max_bytes:
        message = f"the files may be at most {max_bytes >> 20} MiB in all"
        raise ParlourError(ErrorCode.TOO_LARGE, message)
