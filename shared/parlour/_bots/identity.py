"""The hash of a bot's files, by which a changed bot is told from the one that played before."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from parlour._bots.files import digest_of_hashes, files_in
from parlour._bots.languages import language_of, with_named_files
from parlour._bots.source import Source
from parlour.errors import ParlourError


def source_digest(source: Source, parameters: Iterable[object]) -> str:
    """Hash the bot's own files, those that its code names, and those that its parameters name."""
    entry = source.folder / source.entry
    paths = {source.folder / name for name in source.files}
    paths |= _named_by(map(str, parameters), entry.parent if source.entry else source.folder)
    return digest_of_hashes(_hashes(paths | _named_in([entry]), source.folder))


def command_digest(command: tuple[str, ...]) -> str:
    """Hash the files that a command names, also after an equals sign as in `--weights=w.txt`."""
    hashes, hashed = [], set[Path]()
    for path in (Path(word) for word in command[1:] or command if os.path.isfile(word)):
        source = Source.at(path) if language_of(path.name) else None
        content = path.read_bytes() + (source.digest().encode() if source else b"")
        hashes.append((path.name, sha256(content).hexdigest()))
        hashed |= {source.folder / name for name in source.files} if source else {path.absolute()}
    paths = _named_by([*command, *(word.partition("=")[2] for word in command)], Path.cwd())
    others = (paths | _named_in(paths)) - hashed - {Path(sys.executable)}
    return digest_of_hashes(hashes + _hashes(others, Path.cwd()))


def _named_by(words: Iterable[str], folder: Path) -> set[Path]:
    """The files that the words name, and the files in the folders that they name."""
    paths = {folder / os.path.expanduser(word) for word in words}  # noqa: PTH111
    files = {path for path in paths if os.path.isfile(path)}
    for path in paths:
        if os.path.isdir(path) and not folder.resolve().is_relative_to(path.resolve()):
            with suppress(ParlourError):  # a folder of thousands of files is not a bot's data
                files |= {path / name for name in files_in(path)}
    return files


def _named_in(sources: Iterable[Path]) -> set[Path]:
    files = (source for source in sources if os.path.isfile(source))
    return {named for file in files for named in with_named_files(file, anywhere=True)}


def _hashes(paths: Iterable[Path], folder: Path) -> list[tuple[str, str]]:
    hashes = []
    for path in paths:
        name = path.relative_to(folder) if path.is_relative_to(folder) else path
        with suppress(PermissionError), path.open("rb") as file:  # nor can the bot read it
            hashes.append((name.as_posix(), file_digest(file, sha256).hexdigest()))
    return hashes
