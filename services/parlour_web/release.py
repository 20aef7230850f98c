"""The files of Parlour's own release. They are all that a hall gives out of its package folders.

A checkout's release is its last commit. An installation keeps a copy of the release that it was
built from. setup.py makes that copy with this module, which so imports only the standard library.
"""

import gzip
import io
import subprocess
import tarfile
import tomllib
from collections.abc import Mapping
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

INSTALLED_COPY: Final = "release.tar.gz"
PATTERNS: Final = (
    "pyproject.toml",
    "setup.py",
    "README.md",
    "shared/parlour*",
    "services/parlour*",
    "deploy/parlour*",
)
"""What it takes to build Parlour, by path from the root of a checkout."""
_DYNAMIC: Final = ("Summary", "Description", "Requires-Python", "Requires-Dist", "Provides-Extra")
"""The fields of the metadata that an installer is to take from pyproject.toml."""


class SourceDistribution(NamedTuple):
    address: str
    contents: bytes


@cache
def release_files() -> dict[str, bytes]:
    """The files by path. There are none if this is neither an installation nor a git checkout."""
    here = Path(__file__).resolve().parent
    if (here / INSTALLED_COPY).exists():
        copy = _unpack((here / INSTALLED_COPY).read_bytes())
        return {path: kept or _installed(path, here.parent) for path, kept in copy.items()}
    return committed_files(here.parent.parent)


def installed_copy(files: Mapping[str, bytes], packages: Path) -> bytes:
    """Pack the files, but leave empty each one that the folder of packages already holds."""
    return pack(
        {path: b"" if _installed(path, packages) == data else data for path, data in files.items()}
    )


def _installed(path: str, packages: Path) -> bytes:
    file = packages / path.partition("/")[2]
    return file.read_bytes() if file.is_file() else b""


def committed_files(root: Path) -> dict[str, bytes]:
    """The release's files as they were last committed, or none if git cannot tell."""
    command = ["git", "archive", "--format=tar", "HEAD", "--", *PATTERNS]
    try:
        return _unpack(subprocess.run(command, cwd=root, capture_output=True, check=True).stdout)
    except (OSError, subprocess.CalledProcessError):
        return {}


def is_in_release(path: str) -> bool:
    return any(fnmatch(path, pattern) for pattern in PATTERNS)


def pack(files: Mapping[str, bytes]) -> bytes:
    """Make a .tar.gz. Its dates are fixed, so the same files always give the same bytes."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, contents in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(contents), 946_684_800  # a wheel has no date before 1980
            archive.addfile(entry, io.BytesIO(contents))
    return gzip.compress(packed.getvalue(), compresslevel=6, mtime=0)


def source_distribution(files: Mapping[str, bytes]) -> SourceDistribution:
    """Pack the release's `files` for pip. Anyone may download this from the hall."""
    version = tomllib.loads(files["pyproject.toml"].decode())["project"]["version"]
    lines = ["Metadata-Version: 2.2", "Name: parlour", f"Version: {version}"]
    lines += (f"Dynamic: {field}" for field in _DYNAMIC)
    files = {**files, "PKG-INFO": "".join(f"{line}\n" for line in lines).encode()}
    folder = f"parlour-{version}"
    packed = pack({f"{folder}/{path}": contents for path, contents in files.items()})
    return SourceDistribution(f"/{folder}.tar.gz", packed)


def _unpack(packed: bytes) -> dict[str, bytes]:
    """Links are left out, since they may lead to files outside the release."""
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        return {
            entry.name: file.read()
            for entry in archive
            if entry.isfile() and (file := archive.extractfile(entry))
        }
