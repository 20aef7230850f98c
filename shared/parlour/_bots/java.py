"""A Java project as an IDE leaves it: which classes a bot uses, and where its data is."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Final

CLASSES: Final = "classes"

_DECLARATION: Final = re.compile(r"\b(?:class|enum|record|interface)\s+(\w+)")
_LITERAL: Final = re.compile(r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])'""")
_MAIN: Final = re.compile(r"\bvoid\s+main\s*\(")
_TEST_LIBRARY: Final = re.compile(
    r"^import (static )?(org\.junit|org\.testng|junit)\.", re.MULTILINE
)
_READS_INPUT: Final = re.compile(
    r"\bSystem\s*\.\s*(in|console)\b|FileDescriptor\.in\b|\bIO\.readln|static java\.lang\.System"
    r"|/dev/stdin|\bStdIn\b"
)


def is_test(name: str, text: str) -> bool:
    return name.endswith("module-info.java") or bool(_TEST_LIBRARY.search(text))


def used_by(names: Iterable[str], texts: Mapping[str, str]) -> set[str]:
    """These sources, and those whose classes they name, directly or through others."""
    declaring: dict[str, list[str]] = {}
    for name, text in texts.items():
        for word in _top_level_classes(_code(text)):
            declaring.setdefault(word, []).append(name)
    found = set(unread := list(names))
    while unread:
        code = _code(texts[unread.pop()])
        for word in {*re.findall(r"\w+", code)} - {*_top_level_classes(code)}:
            unread += (fresh := [name for name in declaring.get(word, ()) if name not in found])
            found.update(fresh)
    return found


def could_read_input(name: str, texts: Mapping[str, str]) -> bool:
    """Whether the program that starts in this source has code that reads standard input."""
    parts = [_code(texts[part]) for part in used_by([name], texts) - {name}]
    if not any(re.search(r"[.:]\s*main\b", code) for code in (texts[name], *parts)):
        parts = list(map(_without_main, parts))
    return any(map(_READS_INPUT.search, (texts[name], *parts)))


def main_class(name: str, text: str) -> str:
    """The full name of the class that has `main`: the last top-level one to begin before it."""
    names = _top_level_classes(_MAIN.split(_code(text))[0]) or [PurePosixPath(name).stem]
    return ".".join([*_package(text), names[-1]])


def class_path(files: Iterable[str], texts: Mapping[str, str]) -> str:
    """The classes, and the folders whose data an IDE would put beside them, and the jars."""
    paths = [PurePosixPath(name) for name in files]
    folders = {folder for path in paths for folder in path.parents}
    resources = (each for each in folders if each.name in ("resources", "res"))
    roots = filter(None, (_source_root(name, text) for name, text in texts.items()))
    data = sorted({str(each) for each in (*resources, *roots) if "test" not in each.parts})
    jars = [str(path) for path in paths if path.suffix.lower() == ".jar"]
    return os.pathsep.join(dict.fromkeys([CLASSES, ".", *data, *jars]))


def misplaced_data(files: Iterable[str], texts: Mapping[str, str]) -> dict[str, str]:
    """Where to copy each file that lies beside a source which is not in its package's folder."""
    packages = {
        PurePosixPath(name).parent: _package(text)
        for name, text in texts.items()
        if not _source_root(name, text)
    }
    return {
        "/".join([CLASSES, *packages[path.parent], path.name]): str(path)
        for path in map(PurePosixPath, files)
        if path.parent in packages and path.suffix.lower() not in (".java", ".class", ".jar")
    }


def _source_root(name: str, text: str) -> PurePosixPath | None:
    folders, package = PurePosixPath(name).parent.parts, _package(text)
    depth = len(folders) - len(package)
    return PurePosixPath(*folders[:depth]) if depth >= 0 and [*folders[depth:]] == package else None


def _package(text: str) -> list[str]:
    found = re.search(r"^[ \t]*+package\s+(\w+(?:\.\w+)*)\s*;", text, re.MULTILINE)
    return found[1].split(".") if found else []


def _code(text: str) -> str:
    return _LITERAL.sub('""', text)


def _top_level_classes(code: str) -> list[str]:
    names, depth, counted = [], 0, 0
    for found in _DECLARATION.finditer(code):
        depth += code.count("{", counted, found.start()) - code.count("}", counted, found.start())
        counted = found.start()
        if depth == 0:
            names.append(found[1])
    return names


def _without_main(code: str) -> str:
    if not (main := _MAIN.search(code)):
        return code
    depth = 0
    for brace in re.finditer("[{}]", rest := code[main.end() :]):
        if not (depth := depth + (1 if brace[0] == "{" else -1)):
            return code[: main.start()] + rest[brace.end() :]
    return code
