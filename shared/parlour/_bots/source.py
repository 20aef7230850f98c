"""A bot's source, and where it starts. It may be a file, a folder or an archive."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Final, Self

import msgspec

from parlour._bots import java
from parlour._bots.archives import is_archive
from parlour._bots.clutter import MANIFEST, is_folder_mark
from parlour._bots.files import MAX_MANIFEST_BYTES, check_size, digest, list_folder, unpack
from parlour._bots.languages import (
    Language,
    could_start_bot,
    is_python_program,
    language_of,
    no_source_text,
    source_text,
    with_named_files,
)
from parlour._bots.mending import source_code
from parlour._bots.reading import packed_bot, read_bot_files
from parlour._text import printable
from parlour.errors import ParlourError, bad_bot

MAX_STARTS: Final = 50
"""If a bot could start in more files than this, ruling some out would be slow."""

_NEVER_THE_ENTRY: Final = re.compile(
    r"(^|/)(node_modules/|tests?/|test_|conftest\.)|[._]test\.\w+$|Test\.java$"
)
_C_READS_INPUT: Final = re.compile(
    r"stdin|\b(w?cin|w?scanf(_s)?|getchar\w*|gets|STDIN_FILENO|STD_INPUT_HANDLE)\b"
    r"|\b(read|fdopen)\s*\(\s*0"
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
    is_copy: bool = False
    """True if the folder is in Parlour's cache, and not the author's own."""
    empty_folders: tuple[str, ...] = ()

    @classmethod
    def at(cls, path: Path) -> Self:
        path = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow a link)
        paths = list_folder(path).paths if path.is_dir() else []
        files = [name for name in paths if not is_folder_mark(name) and (path / name).is_file()]
        if packed_bot(files, lambda name: (path / name).read_bytes()) or (
            is_archive(path.name) and not path.is_dir()
        ):
            return cls.of_files(read_bot_files(path).files)
        if path.is_dir():
            check_size(len(files), sum((path / name).stat().st_size for name in files))
            return cls._in_folder(path, files)._with_empty_folders(path, paths)
        named = (file.relative_to(path.parent).as_posix() for file in with_named_files(path))
        return cls(path.parent, tuple(sorted(named)), path.name)

    @classmethod
    def of_files(cls, files: Mapping[str, bytes]) -> Self:
        root, names = unpack(files), sorted(name for name in files if not is_folder_mark(name))
        return replace(cls._in_folder(root, names)._with_empty_folders(root, files), is_copy=True)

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

    def _with_empty_folders(self, root: Path, paths: Iterable[str]) -> Self:
        folders = ((root / path).parent for path in sorted(paths) if is_folder_mark(path))
        own = (each.relative_to(self.folder) for each in folders if self.folder in each.parents)
        return replace(self, empty_folders=tuple(map(str, own)))

    @classmethod
    def _in_folder(cls, folder: Path, files: list[str]) -> Self:
        while len(tops := {name.partition("/")[0] for name in files}) == 1 and "/" in files[0]:
            if any(name.startswith("src/main/resources/") for name in files):
                break  # a Java program may open its data by that path
            folder, files = folder / tops.pop(), [name.partition("/")[2] for name in files]
        manifests = [name for name in files if PurePosixPath(name).name.lower() == MANIFEST]
        if not manifests:
            return cls(folder, tuple(files), _find_entry(folder, files))
        outermost = min(manifests, key=len)
        manifest, prefix = _read_manifest(folder / outermost), outermost[: -len(MANIFEST)]
        if not all(name.startswith(prefix) for name in manifests):
            shown = " and ".join(printable(name, 80) for name in manifests[:6])
            raise bad_bot(f"it has {shown}; hand in only one of those folders")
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


def _find_entry(folder: Path, files: list[str]) -> str:
    sources = {
        name: (language, source_text(folder / name))
        for name in files
        if (language := language_of(name)) and not _NEVER_THE_ENTRY.search(name)
    }
    starts = [name for name, (language, text) in sources.items() if could_start_bot(language, text)]
    if 1 < len(starts) <= MAX_STARTS:
        starts = _outermost(folder, _with_input(folder, files, starts) or starts)
    entries = starts or list(sources)
    if not entries:
        raise bad_bot(no_source_text(files))
    if len(entries) > 1:
        raise _which_entry(entries)
    return entries[0]


def _with_input(folder: Path, files: list[str], starts: list[str]) -> list[str]:
    """Leave out each `main` that cannot be a bot's, since it has no way to read a turn."""
    classes = java_texts(folder, files)
    shared = (name for name in files if _is_c(name) and name not in starts)
    is_shared = any(_C_READS_INPUT.search(source_text(folder / name)) for name in shared)

    def could_read(name: str) -> bool:
        if _is_c(name):
            return is_shared or bool(_C_READS_INPUT.search(source_text(folder / name)))
        return name not in classes or java.could_read_input(name, classes)

    return list(filter(could_read, starts))


def _is_c(name: str) -> bool:
    return language_of(name) in ("c", "c++") or name.endswith((".h", ".hpp"))


def _outermost(folder: Path, starts: list[str]) -> list[str]:
    """Leave out each file that another imports, since it is only a part of that bot."""
    paths = [folder / name for name in starts]
    imported = {part for path in paths for part in with_named_files(path) - {path}}
    return [name for name in starts if folder / name not in imported] or starts


def java_texts(folder: Path, files: Iterable[str]) -> dict[str, str]:
    return {name: source_text(folder / name) for name in files if language_of(name) == "java"}


def _which_entry(entries: list[str]) -> ParlourError:
    names = [printable(name, 80) for name in sorted(entries, key=len)[:6]]
    lines = " or ".join(f'entry = "{name}"' for name in names)
    place = f"beside {names[0].partition('/')[0]}"
    advice = f"remove the others, or put a file {MANIFEST} {place}, with the line {lines}"
    return bad_bot(f"it could start in {' or '.join(names)}; {advice}")


def _read_manifest(path: Path) -> Manifest:
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise bad_bot(f"{MANIFEST} is at most {MAX_MANIFEST_BYTES} bytes")
    try:
        lines = source_code(path.read_bytes()).replace("\xa0", " ").splitlines()
        values = tomllib.loads("\n".join(lines))
        return msgspec.convert({key.lower(): value for key, value in values.items()}, Manifest)
    except (ValueError, RecursionError) as error:
        reason = printable(str(error), 200)
        raise bad_bot(f"{MANIFEST}: {reason}; its keys are entry, command and build") from None
