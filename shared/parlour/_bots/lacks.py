"""What a bot has at home and would lack once it is handed in, as far as its source shows."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple

from parlour._bots.files import write_zip
from parlour._bots.languages import language_of, source_text, with_named_files
from parlour._bots.reading import read_bot_files
from parlour._bots.sandbox import library
from parlour._bots.sandbox.limits import Limits
from parlour._bots.source import Source
from parlour._system.barred_bots import BARRED
from parlour._text import printable
from parlour.errors import ParlourError
from parlour.messages.submissions import MAX_FILES, MAX_UNPACKED_BYTES, MAX_ZIP_BYTES

_PATH: Final = re.compile(r"""["']((?:\.\.(?=[/\\"'])|~/|/\w|[A-Za-z]:[/\\])[^"'\n]{0,200})["']""")
_PERSONAL: Final = re.compile(r"~/|/home/|/Users/|[A-Za-z]:[/\\]")
_IN_EVERY_SANDBOX: Final = re.compile(r"/(bin|dev|lib|proc|usr)\b|/tmp(/[^/]*)?\Z")
_REQUIRED: Final = re.compile(r"""(?:\brequire\s*\(|\bfrom|\bimport)\s*["']([@\w][\w.-]*)""")
_HOUSE_MODULE: Final = re.compile(r"parlour\w*\.(bots|_house\.coach)\b")
_HOUSE_BOT: Final = re.compile(r"""\.bots\[["'](heuristic|search)""")


class Lack(NamedTuple):
    text: str
    is_certain: bool = False
    """True if the bot cannot play without it."""


def lacks_of(path: Path, limits: Limits) -> list[Lack]:
    """`path` is a file, a folder or an archive, as it would be handed in."""
    try:
        files = read_bot_files(path, MAX_UNPACKED_BYTES, MAX_FILES).files
    except ParlourError as error:
        return [Lack(f"It could not be handed in: {error.message}.", is_certain=True)]
    lacks = []
    if len(write_zip(files)) > MAX_ZIP_BYTES:
        text = f"It could not be handed in: the limit is {MAX_ZIP_BYTES >> 20} MiB as a zip."
        lacks.append(Lack(text, is_certain=True))
    source = Source.at(path)
    is_lone = path.is_file() and not source.is_copy
    handed_in = {source.folder / name for name in ([source.entry] if is_lone else source.files)}
    used = handed_in
    if source.entry and source.language != "java":
        used = with_named_files(source.folder / source.entry)
    for file in sorted(each for each in used if language_of(each.name)):
        lacks += _lacks_in(file, source, limits)
    if is_lone:
        used = {source.folder / name for name in source.files}
    advice = "hand in the folder that holds both" if is_lone else "it is left out as clutter"
    for file in sorted(used - handed_in):
        name = printable(file.relative_to(source.folder).as_posix(), 100)
        text = f"{source.entry} uses {name}, which would not be handed in; {advice}."
        lacks.append(Lack(text, is_certain=bool(language_of(name))))
    return list(dict.fromkeys(lacks))


def _lacks_in(file: Path, source: Source, limits: Limits) -> Iterator[Lack]:
    text, name = source_text(file), printable(file.name, 100)
    for named in _PATH.findall(text):
        if _is_outside(named, file, source):
            advice = "put the file in its folder, and name it from there"
            yield Lack(f"{name} names {printable(named)}, which a hand-in cannot reach; {advice}.")
    if language_of(name) == "javascript":
        for package in _REQUIRED.findall(text):
            if any((folder / "node_modules" / package).exists() for folder in file.parents):
                advice = "bundle it into the bot's own source"
                yield Lack(
                    f"{name} needs {package} from node_modules, which is left out; {advice}."
                )
    if language_of(name) == "python":
        own = {part.removesuffix(".py") for path in source.files for part in path.split("/")}
        known = own | sys.stdlib_module_names | library.importable_names(limits.packages)
        is_entry = file == source.folder / source.entry
        for module, is_always in _imports(text):
            if (top := module.partition(".")[0]) not in known:
                allowed = library.allowed_text(limits.packages)
                yield Lack(f"{name} imports {top}, but {allowed}.", is_always and is_entry)
            elif _HOUSE_MODULE.match(module) and not limits.house_bots:
                yield Lack(f"{name} imports {module}, but {BARRED}.", is_always and is_entry)
        if _HOUSE_BOT.search(text) and not limits.house_bots:
            yield Lack(f"{name} asks for a house bot, but {BARRED}.")


def _is_outside(named: str, file: Path, source: Source) -> bool:
    if named.startswith(".."):
        target = Path(os.path.normpath(file.parent / named.replace("\\", "/")))
        return not target.is_relative_to(source.folder)
    return bool(_PERSONAL.match(named)) or (
        os.path.exists(named) and not _IN_EVERY_SANDBOX.match(named)
    )


def _imports(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each module that the code imports outside a `try`, and whether it always does."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # the trial will say
        unread: list[ast.AST] = [tree := ast.parse(text)]
        while unread:
            match node := unread.pop():
                case ast.Import(names):
                    yield from ((each.name, node in tree.body) for each in names)
                case ast.ImportFrom(str(module), level=0):
                    yield module, node in tree.body
                case ast.Try() | ast.If(
                    ast.Name("TYPE_CHECKING") | ast.Compare(ast.Name("__name__"))
                ):
                    pass
                case _:
                    unread += reversed([*ast.iter_child_nodes(node)])
