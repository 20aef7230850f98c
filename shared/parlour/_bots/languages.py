"""What can be told from a source file's text: its language, and whether a bot starts in it."""

import ast
import os
import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import Final, Literal, TypeAlias

from parlour._bots.clutter import MANIFEST
from parlour._bots.files import MAX_FILES
from parlour._bots.mending import source_code
from parlour._text import printable

Language: TypeAlias = Literal["python", "javascript", "java", "c", "c++"]

SUFFIXES: Final[dict[str, Language]] = {
    ".py": "python",
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    ".java": "java",
    ".c": "c",
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++"), "c++"),
}
MAX_SCANNED_BYTES: Final = 1 << 20

_INSTEAD_OF: Final = {
    ".ipynb": "export the notebook as a .py file",
    **dict.fromkeys((".jar", ".class"), "use the .java files that it was built from"),
    ".pyc": "use the .py file that it was made from",
}
_COMMENT: Final = re.compile(
    r"""("(?:\\.|[^"\\\n])*+"|'\\?"')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL
)
_OWN_PLAY: Final = re.compile(
    r"^(?:[ \t]*+(?:async )?def (?:play|take_turn) ?\(|play *=)", re.MULTILINE
)
_IMPORTED_PLAY: Final = re.compile(r"^from \S+ import .*\bplay\b", re.MULTILINE)
_STARTS: Final[dict[Language, re.Pattern[str]]] = {
    "javascript": re.compile(r"\bstdin\b|readFileSync\(\s*0"),
    "java": re.compile(r"\bvoid\s+main\s*\("),
    "c": re.compile(r"\bmain\s*\("),
    "c++": re.compile(r"\bmain\s*\("),
}
_IMPORT: Final = re.compile(
    r"""^[ \t]*+(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([\w,\s]+|[\w., *]+)"""
    r"""|["']([^"'\n]{1,200})["']""",
    re.MULTILINE,
)


def language_of(path: str) -> Language | None:
    return SUFFIXES.get(PurePosixPath(path).suffix.lower())


def source_text(path: Path) -> str:
    with path.open("rb") as file:
        text = source_code(file.read(MAX_SCANNED_BYTES))
    return text if language_of(path.name) == "python" else _COMMENT.sub(r"\1", text)


def is_python_program(text: str) -> bool:
    """Whether the code reads standard input. Such a file is run, and any other is imported."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False  # importing it will tell the author what is wrong
    return any(map(_reads_input, ast.walk(tree)))


def _reads_input(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(value=ast.Name("sys"), attr="stdin") | ast.alias("stdin" | "fileinput"):
            return True
        case ast.Call(func=ast.Name("input"), args=[]):
            return True
    return False


def _only_tries_bot(text: str) -> bool:
    """Whether a Python file imports `play`, and uses it or asks a person as soon as it is run."""
    try:
        unread: list[ast.AST] = [*ast.parse(text).body]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    while unread:
        match node := unread.pop():
            case ast.Name("play" | "input"):
                return True
            case ast.FunctionDef() | ast.ClassDef() | ast.If(ast.Compare(ast.Name("__name__"))):
                pass
            case _:
                unread += ast.iter_child_nodes(node)
    return False


def could_start_bot(language: Language, text: str) -> bool:
    """Whether a bot could start in this file, rather than use it as one of its parts."""
    if language == "python":
        if _OWN_PLAY.search(text) or ("your_turn" in text and is_python_program(text)):
            return True
        return bool(_IMPORTED_PLAY.search(text)) and not _only_tries_bot(text)
    return bool(_STARTS[language].search(text))


def is_no_part_of_a_bot(name: str, data: bytes) -> bool:
    """Whether a file is Python that has no way to play, such as a script that draws a chart."""
    words = r"\b(play|take_turn|stdin|input|fileinput)\b"
    return language_of(name) == "python" and not re.search(words, source_code(data))


def no_source_text(names: Sequence[str]) -> str:
    """Say that these files hold no bot, and what to hand in instead."""
    for name in names:
        path, shown = PurePosixPath(name), printable(name, 80)
        if language_of(path.stem):
            return f"{shown} is not a source file; rename it to {printable(path.stem, 80)}"
        if instead := _INSTEAD_OF.get(path.suffix.lower()):
            return f"{shown} is not a source file; {instead}"
    found = ", ".join(printable(name, 80) for name in names[:3]) or "nothing"
    more = " and more" if len(names) > 3 else ""
    wanted = f"no file of Python, JavaScript, Java, C or C++, and no {MANIFEST}"
    return f"there is {found}{more}, but {wanted}"


def with_named_files(entry: Path, *, anywhere: bool = False) -> set[Path]:
    """A source file, and the files that it names directly or through other source files.

    Without `anywhere`, only those in its folder or below are looked for.
    """
    found, unread = {entry}, [entry]
    while unread and len(found) < MAX_FILES:
        path = unread.pop()
        if not (language_of(path.name) or path.suffix in (".h", ".hpp")):
            continue
        names = [
            name
            for name in _names_in(path)
            if name.isprintable() and (anywhere or (".." not in name and name[:1] not in "/\\"))
        ]
        # Python looks in the entry's folder, and other languages beside the file itself.
        paths = {folder / name for name in names for folder in (path.parent, entry.parent)}
        named = {Path(os.path.normpath(each)) for each in paths if os.path.isfile(each)} - found
        found |= named
        unread += named
    return found


def _names_in(path: Path) -> set[str]:
    """The names of the files that a source file might import, include or open."""
    text = source_text(path)
    names: set[str] = set()
    for package, modules, quoted in _IMPORT.findall(text):
        for module in modules.split(","):
            parts = [part for part in re.split(r"[.\s(*]", f"{package}.{module}") if part]
            for stem in accumulate(parts, "{}/{}".format):
                names |= {f"{stem}.py", f"{stem}/__init__.py"}
        stem, _, suffix = quoted.rpartition(".")
        names.add(f"{quoted}.js")
        if stem and suffix != "log":  # a bare word is seldom a file, and a bot writes its log
            names.add(quoted)
        if suffix in ("h", "hpp"):
            names |= {f"{stem}.c", f"{stem}.cpp", f"{stem}.cc"}
    if language_of(path.name) == "java":
        names |= {f"{word}.java" for word in re.findall(r"\b[A-Z]\w{0,100}", text)}
    return names
