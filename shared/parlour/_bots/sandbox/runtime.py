"""The parts of the host that a sandbox shows, read-only: the languages' runtimes and Parlour."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib import metadata, util
from pathlib import Path
from typing import Final

from filelock import FileLock

from parlour._system.cache import cache_folder
from parlour.errors import ErrorCode, ParlourError

LIBRARY: Final = "/parlour"
"""Where the allowed Python packages are, inside the sandbox."""

_IN_USR: Final = ("bin", "lib", "lib64", "libexec", "include", "share/java", "share/nodejs")
_SYSTEM: Final = (
    *(f"/usr/{name}" for name in _IN_USR),
    *("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
)
_NEEDED_BY_PARLOUR: Final = ("msgspec", "platformdirs", "filelock", "psutil", "yarl")


def python() -> str:
    """The interpreter itself, and not a virtual environment's link to it."""
    return os.path.realpath(str(vars(sys).get("_base_executable", sys.executable)))


@cache
def runtime_mounts(program: str, packages: tuple[str, ...]) -> tuple[str, ...]:
    """Return bubblewrap's arguments that show the system, Python and `program` to a bot."""
    words: list[str] = []
    for path in map(Path, (*_SYSTEM, *map(str, Path("/etc").glob("java-*")))):
        if path.is_symlink():
            words += "--symlink", str(path.readlink()), str(path)
        elif path.exists():
            words += "--ro-bind", str(path), str(path)
    for path in dict.fromkeys((*_installation(python()), *_installation(program))):
        words += "--ro-bind", str(path), str(path)
    for path in _other_packages():
        words += "--tmpfs", str(path), "--remount-ro", str(path)
    library = _library(packages)
    words += "--ro-bind", str(library), LIBRARY
    for name, path in _allowed_modules(packages).items():
        words += "--ro-bind", str(path), f"{LIBRARY}/{name}"
    return tuple(words)


def _installation(program: str) -> Iterator[Path]:
    """The folders beside a program that is not the system's, such as one under a home folder."""
    path = Path(program)
    is_system = path.parent.parent in (Path("/usr"), Path("/")) or path.is_relative_to("/usr/lib")
    if path.is_absolute() and not is_system:
        yield path
        if path.parent.name == "bin":
            names = ("lib", "lib64", "libexec", "include", "conf", "release")
            folders = (path.parent.parent / name for name in names)
            yield from (folder for folder in folders if folder.exists())


def _other_packages() -> set[Path]:
    base = sysconfig.get_paths(vars={"base": sys.base_prefix, "platbase": sys.base_prefix})
    paths = {Path(base["purelib"]), Path(base["platlib"]), Path("/usr/lib/python3/dist-packages")}
    shown = (Path("/usr/lib"), *_installation(python()))
    return {path for path in paths if path.is_dir() and any(map(path.is_relative_to, shown))}


@cache
def _allowed_modules(packages: tuple[str, ...]) -> dict[str, Path]:
    """Parlour, the games, and each allowed distribution with those that it requires."""
    points = metadata.entry_points(group="parlour.games")
    games = {point.module.partition(".")[0] for point in points}
    found: dict[str, Path] = {}
    for module in ("parlour", *games):
        if (spec := util.find_spec(module)) and spec.origin:
            origin = Path(spec.origin)
            path = origin.parent if spec.submodule_search_locations else origin
            found[path.name] = path
    unread, seen = [*_NEEDED_BY_PARLOUR, *packages], set()
    while unread:
        if (name := unread.pop().lower()) in seen:
            continue
        seen.add(name)
        try:
            distribution = metadata.distribution(name)
        except (metadata.PackageNotFoundError, ValueError):
            if name in map(str.lower, packages):
                message = f"limits.packages: {name} is not installed"
                raise ParlourError(ErrorCode.NO_SANDBOX, message) from None
            continue
        tops = {file.parts[0] for file in distribution.files or ()} - {"..", "__pycache__"}
        found |= {top: Path(str(distribution.locate_file(top))) for top in tops}
        required = (line for line in distribution.requires or () if "extra" not in line)
        unread += (re.split(r"[^\w.-]", line)[0] for line in required)
    return {name: path for name, path in found.items() if path.exists()}


def _library(packages: tuple[str, ...]) -> Path:
    """A folder with a mount point for each module, and the entry points of the games."""
    modules = _allowed_modules(packages)
    games = metadata.entry_points(group="parlour.games")
    points = "".join(f"{point.name} = {point.value}\n" for point in games)
    key = sha256(repr((sorted(modules), points)).encode()).hexdigest()[:24]
    folder = cache_folder("sandbox") / key
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "games-0.dist-info/entry_points.txt").exists():
            (folder / "games-0.dist-info").mkdir(parents=True, exist_ok=True)
            for name, path in modules.items():
                (folder / name).mkdir(exist_ok=True) if path.is_dir() else (folder / name).touch()
            (folder / "games-0.dist-info/METADATA").write_text("Name: games\n")
            (folder / "games-0.dist-info/entry_points.txt").write_text(f"[parlour.games]\n{points}")
    return folder
