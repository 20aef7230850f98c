"""Undoing what Windows, an editor or a zip did to a bot's files, in the copy that is run."""

import codecs
import os
import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import Final

_SHELL_SUFFIXES: Final = (".sh", ".bash")
_COMPILED_SUFFIXES: Final = (".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hpp")
_UTF_16: Final = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_INTERPRETER: Final = re.compile(
    rb"\A#! ?(?!/bin/bash|/usr/bin/env (?:python3|node|bash)\s)/\S*/(?:env +)?"
    rb"(python|node|bash)[\d.]*((?: +-\S+)*)[ \t]*$",
    re.MULTILINE,
)
"""A first line that names an interpreter by a path or a version which another machine may lack."""


def source_code(data: bytes) -> str:
    """Decode a source as its editor saved it. Without a mark, it is UTF-8 or Windows-1252."""
    if data.startswith(_UTF_16):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def shell_scripts(*commands: str | None) -> set[str]:
    """The files that these commands give to a shell, which need neither a `#!` nor a suffix."""
    text = "\n".join(filter(None, commands))
    return set(re.findall(r"(?<![\w.-])(?:ba)?sh +(?:-\w+ +)*(?:\./)?([\w./-]+)", text))


def mended(name: str, data: bytes, scripts: Collection[str] = ()) -> bytes:
    path = PurePosixPath(name.lower())
    if path.suffix == ".java" or (path.suffix in _COMPILED_SUFFIXES and data.startswith(_UTF_16)):
        return source_code(data).encode()
    text = data.removeprefix(codecs.BOM_UTF8)
    is_script = text.startswith(b"#!") or path.suffix in _SHELL_SUFFIXES or name in scripts
    if b"\0" in text or not (is_script or path.name == "makefile" or path.suffix == ".mk"):
        return data
    if is_script and not text.startswith(b"#!"):
        text = b"#!/bin/sh\n" + text
    return _INTERPRETER.sub(_found_on_path, text.replace(b"\r\n", b"\n"))


def _found_on_path(line: re.Match[bytes]) -> bytes:
    program, options = b"python3" if line[1] == b"python" else line[1], line[2]
    return b"#!/usr/bin/env " + (b"-S " if options else b"") + program + options


def is_program(data: bytes) -> bool:
    return data.startswith((b"#!", b"\x7fELF"))


def cannot_run(path: Path, scripts: Collection[str]) -> bool:
    """Whether the file is a script or a program that would fail as it is."""
    data = path.read_bytes()
    fixed = mended(path.name, data, [PurePosixPath(name).name for name in scripts])
    is_intact = is_program(data) and (b"\0" in data or b"\r\n" not in data)
    if interpreter := re.match(rb"#! ?(/\S+)", data):
        is_intact = is_intact and os.path.exists(interpreter[1])
    return is_program(fixed) and not (is_intact and path.stat().st_mode & 0o100)
