"""The entries of a zip or a tar archive, each of which is unpacked only when it is asked for."""

import gzip
import io
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Final, NamedTuple

from parlour._bots.clutter import MANIFEST
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError, bad_bot

MAX_ENTRIES: Final = 200_000
"""The files and folders of an archive, its clutter included, since that has to be read past."""
MAX_TAR_BYTES: Final = 256 << 20
MAX_TAR_RATIO: Final = 20
"""A tar archive may unpack to `MAX_TAR_BYTES`, plus this multiple of its own size."""

# Browsers and platforms number a second copy, as in `bot.tar-1.gz`.
_ARCHIVE: Final = re.compile(
    r"\.(zip|tar|tgz|tar[^./]{0,8}\.(gz|bz2|xz|zst)|rar|7z)\Z", flags=re.IGNORECASE
)
_UNREADABLE: Final = {
    ".rar": b"Rar!\x1a\x07",
    ".7z": b"7z\xbc\xaf\x27\x1c",
    ".bz2": b"BZh9",
    ".xz": b"\xfd7zXZ",
    ".zst": b"\x28\xb5\x2f\xfd",
}
_GZIP: Final = b"\x1f\x8b"
_UTF8_FLAG: Final = 1 << 11
_MAX_HEADER_BYTES: Final = 1 << 16
_MAX_LISTING_BYTES: Final = 128 << 20
_DAMAGE: Final = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error),
    *(RuntimeError, EOFError, ValueError, OSError, OverflowError),
)


class Entry(NamedTuple):
    name: str
    size: int
    read: Callable[[int], bytes]
    """Returns at most so many of its bytes."""
    is_link: bool = False
    is_folder: bool = False

    @classmethod
    def of(cls, name: str, data: bytes) -> "Entry":
        return cls(name, len(data), lambda size: data[:size])


def is_archive(name: str) -> bool:
    """Whether the name is an archive's, even of a kind that is refused."""
    return bool(_ARCHIVE.search(name))


@contextmanager
def open_archive(name: str, data: bytes) -> Iterator[list[Entry]]:
    """List what an archive holds. Its kind is told from its contents, since names get changed."""
    shown, is_zip = printable(name.rpartition("/")[2], 60), data.startswith(b"PK")
    for suffix, start in _UNREADABLE.items():
        if data.startswith(start) or (name.lower().endswith(suffix) and not is_zip):
            advice = "unpack it, and hand in its folder or a .zip of it"
            raise bad_bot(f"{shown} is a {suffix} archive, which Parlour cannot read; {advice}")
    is_tar = data.startswith(_GZIP) or data[257:262] == b"ustar"
    try:
        yield _tar_entries(data) if is_tar and not is_zip else _zip_entries(data)
    except _DAMAGE as error:
        raise bad_bot(f"{shown} cannot be read: {printable(str(error), 200)}") from None


def _zip_entries(data: bytes) -> list[Entry]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_entries(len(archive.infolist()))
    return [
        Entry(
            _name_of(entry),
            entry.file_size,
            partial(_unzipped, archive, entry),
            is_link=stat.S_ISLNK(entry.external_attr >> 16),
            is_folder=entry.filename.endswith(("/", "\\")),
        )
        for entry in archive.infolist()
    ]


def _name_of(entry: zipfile.ZipInfo) -> str:
    """The archivers of macOS and Linux write a name in UTF-8 without saying so."""
    with suppress(UnicodeError):
        if not entry.flag_bits & _UTF8_FLAG:
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _unzipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, size: int) -> bytes:
    """Unpack no more than is asked for. `zipfile` can keep to that only with Deflate."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise bad_bot("the zip has an unusual compression; make it again with Deflate")
    if entry.flag_bits & 1:
        raise bad_bot("the zip has a password; make it again without one")
    with archive.open(entry) as file:
        return file.read(size)


class _BoundedStream:
    """`tarfile` reads a header whole, and skips a file, whatever size either claims."""

    def __init__(self, data: bytes) -> None:
        packed = io.BytesIO(data)
        self._stream = gzip.GzipFile(fileobj=packed) if data.startswith(_GZIP) else packed
        self._most = MAX_TAR_BYTES + MAX_TAR_RATIO * len(data)
        self._bytes_read = 0
        self.is_listing = True

    def read(self, size: int) -> bytes:
        self._bytes_read += size
        is_modest = 0 <= size <= _MAX_HEADER_BYTES and self._bytes_read <= _MAX_LISTING_BYTES
        if self.is_listing and not is_modest:
            raise tarfile.ReadError("its headers are too long")
        return self._stream.read(size)

    def seek(self, position: int) -> None:
        if position > self._most:
            message = f"the archive unpacks to over {self._most >> 20:,} MiB, with its clutter"
            raise ParlourError(ErrorCode.TOO_LARGE, message)
        self._stream.seek(position)

    def tell(self) -> int:
        return self._stream.tell()


def _tar_entries(data: bytes) -> list[Entry]:
    stream: Any = _BoundedStream(data)
    archive, entries = tarfile.TarFile(fileobj=stream, encoding="utf-8", errors="replace"), []
    for count, member in enumerate(archive, 1):
        check_entries(count)
        member.pax_headers, archive.pax_headers = {}, {}  # which every later member would copy
        if member.size < 0:
            raise tarfile.ReadError("a file has a negative size")
        read = partial(_untarred, archive, member)
        if member.isreg() and member.name.lower().endswith(MANIFEST):
            # It is needed before the others, and going back in a gzip means starting again.
            entries.append(Entry.of(member.name, read(min(member.size, _MAX_HEADER_BYTES))))
        else:
            is_link = not (member.isreg() or member.isdir())
            entries.append(Entry(member.name, member.size, read, is_link, member.isdir()))
    stream.is_listing = False
    return entries


def _untarred(archive: tarfile.TarFile, member: tarfile.TarInfo, size: int) -> bytes:
    file = archive.extractfile(member) if member.isreg() else None
    return file.read(size) if file else b""


def check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        message = f"an archive may hold at most {MAX_ENTRIES:,} files, with its clutter"
        raise ParlourError(ErrorCode.TOO_LARGE, message)
