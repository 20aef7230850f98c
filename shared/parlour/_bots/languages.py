"""What can be told from a source file's text: its language, and whether a bot starts in it."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import Final, Literal, TypeAlias

Language: TypeAlias = Literal["python", "javascript", "java", "c", "c++"]

SUFFIXES: Final[dict[str, Language]] = {
    ".py": "python",
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    ".java": "java",
    ".c": "c",
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++"), "c++"),
}
MAX_SCANNED_BYTES: Final = 1 << 20

_COMMENT: Final = re.compile(r"""("(?:\\.|[^"\\\n])*+")|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_DEFINES_PLAY: Final = re.compile(
    r"^(?:[ \t]*+(?:async )?def (?:play|take_turn) ?\(|play *=|from \S+ import .*\bplay\b)",
    re.MULTILINE,
)
_PYTHON_READS_INPUT: Final = re.compile(r"\bstdin\b|\binput\(")
_STARTS: Final[dict[Language, re.Pattern[str]]] = {
    "javascript": re.compile(r"\bstdin\b|readFileSync\(\s*0"),
    "java": re.compile(r"\bvoid\s+main\s*\("),
    "c": re.compile(r"\bmain\s*\("),
    "c++": re.compile(r"\bmain\s*\("),
}
_IMPORT: Final = re.compile(
    r"""^[ \t]*+(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., ]+)|["']([^"'\n]{1,200})["']""",
    re.MULTILINE,
)


def language_of(path: str) -> Language | None:
    return SUFFIXES.get(PurePosixPath(path).suffix.lower())


def source_text(path: Path) -> str:
    with path.open("rb") as file:
        text = file.read(MAX_SCANNED_BYTES).decode("utf-8-sig", errors="replace")
    return text if language_of(path.name) == "python" else _COMMENT.sub(r"\1", text)


def defines_play(text: str) -> bool:
    return bool(_DEFINES_PLAY.search(text))


def reads_lines(language: Language, text: str) -> bool:
    """Whether the file is a program of its own, which reads its turns from standard input."""
    if language == "python":
        return (
            not defines_play(text)
            and "your_turn" in text
            and bool(_PYTHON_READS_INPUT.search(text))
        )
    return bool(_STARTS[language].search(text))


def named_files(path: Path) -> set[Path]:
    """The files beside a source file that it imports, includes or names in a string."""
    text, folder = source_text(path), path.parent
    names: set[str] = set()
    for package, modules, quoted in _IMPORT.findall(text):
        for module in (
            package,
            *(f"{package}/{it.split()[0]}" for it in modules.split(",") if it.strip()),
        ):
            stem = module.replace(".", "/").strip("/")
            names |= {f"{stem}.py", f"{stem}/__init__.py"}
        stem, _, suffix = quoted.rpartition(".")
        names.add(f"{quoted}.js")
        if stem and suffix != "log":  # a bare word is seldom a file, and a bot writes its log
            names.add(quoted)
        names |= (
            {f"{stem}.c", f"{stem}.cpp", f"{stem}.cc"} if quoted.endswith((".h", ".hpp")) else set()
        )
    if language_of(path.name) == "java":
        names |= {f"{word}.java" for word in re.findall(r"\b[A-Z]\w{0,100}", text)}
    paths = (
        folder / name
        for name in names
        if name.isprintable() and ".." not in name and name[:1] not in "/\\"
    )
    return {it for it in paths if os.path.isfile(it)} - {path}
