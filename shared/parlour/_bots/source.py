"""A bot's source, and where it starts. It may be a file, a folder or a zip."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Final, Self

import msgspec

from parlour._bots.files import MAX_BYTES, digest, list_folder, read_zip, unpack
from parlour._bots.languages import (
    Language,
    could_start_bot,
    is_python_program,
    language_of,
    source_text,
    with_named_files,
)
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError, bad_bot

MANIFEST: Final = "parlour.toml"
MAX_MANIFEST_BYTES: Final = 4096

_NEVER_THE_ENTRY: Final = re.compile(
    r"(^|/)(node_modules/|tests?/|test_|conftest\.)|[._]test\.\w+$|Test\.java$"
)


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A bot's `parlour.toml`, which says how to build and start it."""

    entry: str | None = None
    command: str | None = None
    build: str | None = None


@dataclass(frozen=True)
class Source:
    folder: Path
    files: tuple[str, ...]
    """The paths, relative to the folder. A lone file comes with the files that it names."""
    entry: str = ""
    """The file in which the bot starts. It is empty if the manifest gives a command."""
    manifest: Manifest = field(default_factory=Manifest)

    @classmethod
    def at(cls, path: Path) -> Self:
        path = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow a link)
        if path.is_dir():
            files = list_folder(path)
            is_zip = len(files) == 1 and files[0].lower().endswith(".zip")
            return cls.at(path / files[0]) if is_zip else cls._in_folder(path, files)
        if path.suffix.lower() == ".zip":
            return cls.of_files(read_files(path))
        named = (file.relative_to(path.parent).as_posix() for file in with_named_files(path))
        return cls(path.parent, tuple(sorted(named)), path.name)

    @classmethod
    def of_files(cls, files: Mapping[str, bytes]) -> Self:
        if len(files) == 1 and (name := next(iter(files))).lower().endswith(".zip"):
            files = read_zip(files[name])  # as when a platform keeps a hand-in in a folder
        return cls._in_folder(unpack(files), sorted(files))

    @property
    def language(self) -> Language | None:
        return language_of(self.entry)

    @property
    def is_imported(self) -> bool:
        """Whether Parlour calls its `play`, rather than writing turns to its standard input."""
        entry = self.folder / self.entry
        return self.language == "python" and not is_python_program(source_text(entry))

    def digest(self) -> str:
        return digest((name, (self.folder / name).read_bytes()) for name in self.files)

    @classmethod
    def _in_folder(cls, folder: Path, files: list[str]) -> Self:
        while len(tops := {name.partition("/")[0] for name in files}) == 1 and "/" in files[0]:
            folder, files = folder / tops.pop(), [name.partition("/")[2] for name in files]
        manifests = [name for name in files if PurePosixPath(name).name.lower() == MANIFEST]
        if not manifests:
            return cls(folder, tuple(files), _find_entry(folder, files))
        outermost = min(manifests, key=len)
        manifest, prefix = _read_manifest(folder / outermost), outermost[: -len(MANIFEST)]
        folder /= prefix
        files = [name.removeprefix(prefix) for name in files if name.startswith(prefix)]
        if manifest.command:
            return cls(folder, tuple(files), "", manifest)
        wanted = manifest.entry or _find_entry(folder, files)
        wanted = wanted.replace("\\", "/").removeprefix("./")
        for name in files:
            if name.lower() == wanted.lower() and language_of(name):
                return cls(folder, tuple(files), name, manifest)
        raise bad_bot(f"{MANIFEST}: there is no source file '{printable(wanted, 100)}'")


def read_files(path: Path, max_bytes: int = MAX_BYTES) -> dict[str, bytes]:
    """Return the files to hand in from a file, a folder or a zip.

    A lone file comes without its neighbours, and links are refused.
    """
    if path.is_symlink() and not path.is_dir():
        raise bad_bot(f"'{printable(path.name, 100)}' is a link; hand in the file itself")
    folder = path if path.is_dir() else path.parent
    names = list_folder(path, allow_links=False) if path.is_dir() else [path.name]
    if sum((folder / name).stat().st_size for name in names) > max_bytes:
        message = f"a bot's files may be at most {max_bytes >> 20} MiB"
        raise ParlourError(ErrorCode.TOO_LARGE, message)
    if len(names) == 1 and names[0].lower().endswith(".zip"):
        return read_zip((folder / names[0]).read_bytes(), max_bytes)
    return {name: (folder / name).read_bytes() for name in names}


def _find_entry(folder: Path, files: list[str]) -> str:
    sources = {
        name: (language, source_text(folder / name))
        for name in files
        if (language := language_of(name)) and not _NEVER_THE_ENTRY.search(name)
    }
    starts = [name for name, (language, text) in sources.items() if could_start_bot(language, text)]
    # A file that another imports is only a part of that bot.
    paths = [folder / name for name in starts]
    imported = {part for path in paths for part in with_named_files(path) - {path}}
    entries = [name for name in starts if folder / name not in imported] or starts or list(sources)
    if not entries:
        raise bad_bot(f"it has no file of Python, JavaScript, Java, C or C++, and no {MANIFEST}")
    if len(entries) > 1:
        names = " or ".join(printable(name, 80) for name in entries[:6])
        advice = f'remove the others, or write entry = "NAME" in {MANIFEST}'
        raise bad_bot(f"it could start in {names}; {advice}")
    return entries[0]


def _read_manifest(path: Path) -> Manifest:
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise bad_bot(f"{MANIFEST} is at most {MAX_MANIFEST_BYTES} bytes")
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
        return msgspec.convert({key.lower(): value for key, value in values.items()}, Manifest)
    except (ValueError, RecursionError) as error:
        reason = printable(str(error), 200)
        raise bad_bot(f"{MANIFEST}: {reason}; its keys are entry, command and build") from None
