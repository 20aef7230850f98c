"""From a bot's source to the command that runs it. What needs building is built once."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Final, TypeAlias

from filelock import FileLock

from parlour._bots import java
from parlour._bots.languages import could_start_bot, language_of, source_text
from parlour._bots.mending import cannot_run, is_program, mended, shell_scripts
from parlour._bots.source import Source, java_texts
from parlour._system.cache import bot_folder
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError, bad_bot

BUILD_SECONDS: Final = 120
UNCONFINED: Final = "plain"
"""The kind of builder that has no sandbox."""

Builder: TypeAlias = Callable[[Sequence[str], Path], tuple[int | None, str]]
"""Runs a command in a folder. Returns its status, or None if it was stopped, and its output."""


@dataclass(frozen=True)
class Launch:
    """How to start a bot's process."""

    command: tuple[str, ...]
    folder: Path | None = None
    """The folder that it runs in."""
    root: Path | None = None
    """The folder that holds all its files."""
    is_imported: bool = False
    """True if the process is Parlour's own, which imports a Python bot and calls its `play`."""
    environment: dict[str, str] = field(default_factory=dict)


class BuildFailed(ParlourError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(ErrorCode.BAD_BOT, message)
        self.output = output


def split_command(text: str) -> list[str]:
    """Split a command as a shell would, except that on Windows a backslash is part of a path."""
    return shlex.split(text.replace("\\", "\\\\") if sys.platform == "win32" else text)


def prepare(source: Source, builder: Builder, kind: str) -> Launch:
    """Build the bot if need be. `kind` names the builder, so that its builds are kept apart."""
    root = source.folder
    if (steps := _build_steps(source)) or _needs_copy(source, kind):
        root = _build(source, steps, builder, kind)
    entry = root / source.entry
    if source.manifest.command:
        return Launch(_manifest_command(source.manifest.command, root), root, root)
    if source.language in ("python", "javascript") and not entry.is_file():
        raise bad_bot(f"the bot's build deleted its entry, {printable(source.entry, 100)}")
    match source.language:
        case "python" if source.is_imported:
            project = os.path.relpath(root, entry.parent)
            child = sys.executable, "-P", "-m", "parlour._agent.child", project, entry.name
            return Launch(child, entry.parent, root, is_imported=True)
        case "python":
            return Launch((sys.executable, f"./{entry.name}"), entry.parent, root)
        case "javascript":
            return Launch((find_program("node"), f"./{entry.name}"), entry.parent, root)
        case "java":
            texts = java_texts(source.folder, source.files)
            main = java.main_class(source.entry, texts[source.entry])
            class_path = java.class_path(source.files, texts)
            return Launch((find_program("java"), "-cp", class_path, main), root, root)
    program = str(root / _EXECUTABLE) if sys.platform == "win32" else f"./{_EXECUTABLE}"
    return Launch((program,), root, root)


def find_program(*names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return found
    message = f"the bot needs {names[0]}, which is not installed"
    raise ParlourError(ErrorCode.MISSING_PROGRAM, message)


_EXECUTABLE: Final = "parlour-bot.exe" if sys.platform == "win32" else "parlour-bot"
_LONG_AGO: Final = 1e9


def _needs_copy(source: Source, kind: str) -> bool:
    """Whether a bot that has nothing to build must still be run from a mended copy."""
    if source.is_copy and kind == UNCONFINED:
        return True  # what it writes must not reach the files that a sandbox is given
    paths = {name: source.folder / name for name in source.files}
    scripts = shell_scripts(source.manifest.command)
    if source.is_copy:
        contents = {name: path.read_bytes() for name, path in paths.items()}
        return any(mended(name, data, scripts) != data for name, data in contents.items())
    named = re.findall(r"[^\s'\"]+", source.manifest.command or "")
    programs = filter(None, (paths.get(word.removeprefix("./")) for word in named))
    return sys.platform != "win32" and any(cannot_run(path, scripts) for path in programs)


def _build_steps(source: Source) -> list[list[str]]:
    if source.manifest.build:
        shell = ["cmd", "/c"] if sys.platform == "win32" else ["sh", "-c"]
        return [[*shell, source.manifest.build]]
    if source.language not in ("java", "c", "c++"):
        return []
    family = ("java",) if source.language == "java" else ("c", "c++")
    parts = [
        name
        for name in source.files
        if (language := language_of(name))
        and language in family
        and (
            name == source.entry or not could_start_bot(language, source_text(source.folder / name))
        )
        and (name == source.entry or not re.search(r"(^|/)tests?/|Test\.java$", name))
    ]
    if source.language == "java":
        texts = java_texts(source.folder, source.files)
        parts = [name for name in parts if not java.is_test(name, texts[name])]
        used = [f"./{name}" for name in sorted(java.used_by([source.entry, *parts], texts))]
        options = "-encoding", "UTF-8", "-cp", java.class_path(source.files, texts)
        return [[find_program("javac"), *options, "-d", java.CLASSES, *used]]
    parts = [f"./{name}" for name in parts]
    is_c = all(language_of(name) == "c" for name in parts)
    compiler = find_program("cc", "gcc", "clang") if is_c else find_program("c++", "g++", "clang++")
    headers = [name for name in source.files if name.endswith((".h", ".hpp"))]
    folders = sorted({f"-I./{Path(name).parent}" for name in headers})
    flags = ["-x", "c"] if is_c else ["-std=gnu++20", "-x", "c++"]
    return [[compiler, "-O2", "-pthread", *folders, "-o", _EXECUTABLE, *flags, *parts, "-lm"]]


def _build(source: Source, steps: list[list[str]], builder: Builder, kind: str) -> Path:
    """Build in a copy of the source, so that nothing is written beside the author's files."""
    basis = source.digest(), source.empty_folders, kind, steps
    folder = bot_folder("builds") / sha256(repr(basis).encode()).hexdigest()[:24]
    with FileLock(folder.with_suffix(".lock")):
        if not folder.with_suffix(".done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            _write_copy(source, folder)
            for step in steps:
                status, output = builder(step, folder)
                if status != 0:
                    shutil.rmtree(folder, ignore_errors=True)
                    reason = _first_error(status, output)
                    raise BuildFailed(f"the bot does not build: {reason}", output)
            folder.with_suffix(".done").touch()
    return folder


def _write_copy(source: Source, folder: Path) -> None:
    scripts = shell_scripts(source.manifest.command, source.manifest.build)
    for name in source.empty_folders:
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name in source.files:
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data := mended(name, (source.folder / name).read_bytes(), scripts))
        shutil.copymode(source.folder / name, path)
        if is_program(data):
            path.chmod(0o755)
        if b"\0" in data:  # it may be from another machine's compiler, so `make` must renew it
            os.utime(path, (_LONG_AGO, _LONG_AGO))
    for target, name in java.misplaced_data(source.files, java_texts(folder, source.files)).items():
        with suppress(OSError):  # a file of the bot's own is in the way
            (folder / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(folder / name, folder / target)


def _first_error(status: int | None, output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    lines = lines or [f"exit status {status}"]
    errors = (line for line in lines if re.search(r"\berror\b|undefined", line, re.IGNORECASE))
    return printable(lines[-1] if status is None else next(errors, lines[-1]), 400)


def _manifest_command(text: str, root: Path) -> tuple[str, ...]:
    try:
        program, *arguments = split_command(text)
    except ValueError as error:
        raise bad_bot(f"the manifest's command cannot be read: {error}") from None
    if program in ("python", "python3"):
        return sys.executable, *arguments
    if (root / program).is_file() and not Path(program).is_absolute():
        path = str(root / program) if sys.platform == "win32" else f"./{Path(program)}"
        return path, *arguments
    try:
        return find_program(program), *arguments
    except ParlourError as error:  # the author's choice, and so not the machine's fault
        raise bad_bot(error.message) from None
