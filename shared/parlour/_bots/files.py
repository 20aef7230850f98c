"""A bot's files: listing a folder, and packing and unpacking a zip, within limits."""

import io
import os
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Final

from filelock import FileLock

from parlour._system.cache import bot_folder
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError, bad_bot

MAX_FILES: Final = 2000
MAX_BYTES: Final = 256 << 20
MAX_PATH: Final = 400

_LITTER: Final = re.compile(
    r"\..*|__macosx|__pycache__|thumbs\.db|desktop\.ini|.*\.pyc|.*~|venv|.*\.egg-info|cmake-build-.*",
    re.IGNORECASE,
)


def is_litter(name: str) -> bool:
    """Whether a file is of the kind that editors, archivers and version control leave behind."""
    return bool(_LITTER.fullmatch(name))


def list_folder(folder: Path, *, allow_links: bool = True, max_bytes: int = MAX_BYTES) -> list[str]:
    """Return the paths of the folder's files, relative to it and with `/`."""
    found: list[str] = []
    size = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            each
            for each in folders
            if not is_litter(each) and not Path(parent, each, "pyvenv.cfg").exists()
        ]
        for name in (*folders, *(each for each in names if not is_litter(each))):
            path = Path(parent, name)
            relative = path.relative_to(folder).as_posix()
            if path.is_symlink() and not allow_links:
                raise bad_bot(f"'{printable(relative, 100)}' is a link; hand in the file itself")
            if path.is_file():
                found.append(relative)
                size += path.stat().st_size
                _check_size(len(found), size, max_bytes)
    return sorted(found)


def read_zip(
    data: bytes, max_bytes: int = MAX_BYTES, max_files: int = MAX_FILES
) -> dict[str, bytes]:
    """Return each file's contents by path, without litter. Refuse links and paths that escape."""
    files: dict[str, bytes] = {}
    size = 0
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in archive.infolist():
                path = _safe_path(entry)
                if path and not entry.filename.endswith(("/", "\\")):
                    size += entry.file_size
                    _check_size(len(files) + 1, size, max_bytes, max_files)
                    files[path] = _unzipped(archive, entry)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
        raise bad_bot(f"the zip cannot be read: {printable(str(error), 200)}") from None
    for path in files:
        for parent in map(str, Path(path).parents):
            if parent in files:
                raise bad_bot(f"'{printable(parent, 100)}' is both a file and a folder")
    return files


def _unzipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Unpack no more than the entry declares. `zipfile` can keep to that only with Deflate."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise bad_bot("the zip has an unusual compression; make it again with Deflate")
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def _safe_path(entry: zipfile.ZipInfo) -> str | None:
    name = entry.filename.replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts or re.match(r"/|[A-Za-z]:", name):
        raise bad_bot(f"the path '{printable(name, 100)}' leaves the bot's folder")
    if any(map(is_litter, parts)):
        return None
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise bad_bot(f"'{printable(name, 100)}' is a link; hand in the file itself")
    if re.search(r"[\0-\x1f]", name):
        raise bad_bot(f"the path '{printable(name, 100)}' has a control character")
    if len(name) > MAX_PATH or any(len(part.encode(errors="replace")) > 255 for part in parts):
        raise bad_bot(f"the path '{printable(name, 60)}' is too long")
    return "/".join(parts)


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
                (draft / path).write_bytes(data)
                if data.startswith((b"#!", b"\x7fELF")):
                    (draft / path).chmod(0o755)
            draft.rename(folder)
    return folder


def _check_size(count: int, size: int, max_bytes: int, max_files: int = MAX_FILES) -> None:
    if count > max_files or size > max_bytes:
        message = f"there may be at most {max_files:,} files, of {max_bytes >> 20} MiB in all"
        raise ParlourError(ErrorCode.TOO_LARGE, message)
