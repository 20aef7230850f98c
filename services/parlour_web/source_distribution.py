"""The release that this hall runs, as a source distribution for pip. Anyone may download it."""

import tomllib
from collections.abc import Mapping
from typing import Final, NamedTuple

from parlour_web.release import pack

_DYNAMIC: Final = ("Summary", "Description", "Requires-Python", "Requires-Dist", "Provides-Extra")
"""The fields of the metadata that an installer is to take from pyproject.toml."""


class SourceDistribution(NamedTuple):
    address: str
    contents: bytes


def source_distribution(files: Mapping[str, bytes]) -> SourceDistribution:
    """`files` are the release's, by path."""
    version = tomllib.loads(files["pyproject.toml"].decode())["project"]["version"]
    lines = ["Metadata-Version: 2.2", "Name: parlour", f"Version: {version}"]
    lines += (f"Dynamic: {field}" for field in _DYNAMIC)
    files = {**files, "PKG-INFO": "".join(f"{line}\n" for line in lines).encode()}
    folder = f"parlour-{version}"
    packed = pack({f"{folder}/{path}": contents for path, contents in files.items()})
    return SourceDistribution(f"/{folder}.tar.gz", packed)
