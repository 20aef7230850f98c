"""A bot as a command names it: a house bot, a file, a folder, an archive, or `cmd:COMMAND`."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from parlour._bots.archives import is_archive
from parlour._bots.building import split_command
from parlour._bots.files import read_zip
from parlour._bots.identity import command_digest, source_digest
from parlour._bots.languages import language_of, no_source_text
from parlour._bots.reading import packed_bot, read_bot_files, select_bot_files
from parlour._bots.source import Source
from parlour._house.bots import house_bot_names
from parlour._parsing.parameters import parse_parameters
from parlour._system.barred_bots import are_house_bots_barred, house_bots_barred
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError


@dataclass(frozen=True)
class BotSpec:
    text: str
    label: str
    """A short name to show. For a house bot, its name and parameters."""
    path: Path | None = None
    """A file, a folder or an archive."""
    command: tuple[str, ...] = ()
    query: str = ""
    """Its parameters, as they were typed."""
    is_stored: bool = False
    """True if `path` is a hand-in as a hall stores it, whose name means nothing to its author."""

    @classmethod
    def parse(cls, typed: str) -> Self:
        text = typed.strip()
        if text.lower().startswith("cmd:"):
            command = _command(text[4:])
            files = [word for word in command if Path(word).suffix and len(word) < 100]
            return cls(text, printable(Path((files or command)[-1]).stem, 40), command=command)
        name, _, query = (text, "", "") if os.path.exists(text) else text.partition("?")
        pairs = (f"{key}={value}" for key, value in parse_parameters(query).items())
        suffix = f"?{'&'.join(pairs)}" if query.strip() else ""
        if (house := name.strip().lower()) in house_bot_names():
            return cls(house + suffix.lower(), house + suffix.lower())
        path = Path(os.path.expanduser(name.strip()))  # noqa: PTH111 (which never raises)
        is_file = is_bot_file(path.name)
        if name.strip() and (os.path.isdir(path) or (is_file and os.path.isfile(path))):
            stem = path.resolve().name if path.is_dir() else path.stem.removesuffix(".tar")
            label = printable(stem, 40) + printable(suffix, 22)
            return cls(text, label, path.absolute(), query=query)
        if os.path.isfile(path):
            raise ParlourError(ErrorCode.UNKNOWN_BOT, no_source_text([path.name]))
        if are_house_bots_barred() and not is_file:
            raise house_bots_barred()
        raise ParlourError(
            ErrorCode.UNKNOWN_BOT,
            f"there is no {'file' if is_file else 'bot'} '{printable(name, 200)}'; a bot is "
            f"{', '.join(house_bot_names())}, a file of Python, JavaScript, Java, C or C++, "
            "a folder, a zip, a .tar.gz, or cmd:COMMAND",
        )

    @property
    def is_house(self) -> bool:
        return self.path is None and not self.command

    @property
    def parameters(self) -> dict[str, Any]:
        return parse_parameters(self.query)

    def source(self, *, is_confined: bool = False) -> Source:
        """If `is_confined`, return a copy, in which a lone file has none of its neighbours."""
        assert self.path is not None
        if self.is_stored:
            files = read_zip(self.path.read_bytes())
            is_packed = packed_bot(files, files.__getitem__)
            return Source.of_files(select_bot_files(files).files if is_packed else files)
        try:
            if is_confined:
                return Source.of_files(read_bot_files(self.path).files)
            return Source.at(self.path)
        except ParlourError as error:
            name = printable(self.path.name, 60)
            message = error.message if error.message.startswith(name) else f"{name}: {error}"
            raise ParlourError(error.code, message) from None

    def digest(self, *, is_confined: bool = False) -> str | None:
        """A hash of its files. None for a house bot, and for one whose entry cannot be found.

        A bot in the sandbox is a stranger's, so no path that it names outside its folder is read.
        """
        if self.command:
            return command_digest(self.command)
        if self.path is None:
            return None
        try:
            source = self.source()
        except ParlourError:
            return None
        return source.digest() if is_confined else source_digest(source, self.parameters.values())


def is_bot_file(name: str) -> bool:
    return bool(language_of(name)) or is_archive(name)


def _command(text: str) -> tuple[str, ...]:
    try:
        words = tuple(split_command(text))
    except ValueError as error:
        message = f"cannot read the command after cmd: ({error})"
        raise ParlourError(ErrorCode.UNKNOWN_BOT, message) from None
    if not words:
        raise ParlourError(ErrorCode.UNKNOWN_BOT, "cmd: needs a command after it")
    if "\0" in text or shutil.which(words[0]) is None:
        program = printable(words[0], 200)
        raise ParlourError(ErrorCode.UNKNOWN_BOT, f"there is no program '{program}' to run")
    return words
