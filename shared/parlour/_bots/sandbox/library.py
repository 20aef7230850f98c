"""The Python modules that a sandboxed bot may import, and the parts of them that it may not see."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import metadata, util
from pathlib import Path
from typing import Final

from filelock import FileLock

from parlour._system.cache import cache_folder
from parlour.errors import ErrorCode, ParlourError
from parlour.kernel._search import WEIGHTS

_NEEDED_BY_PARLOUR: Final = ("msgspec", "platformdirs", "filelock", "psutil", "yarl")
_STAND_IN: Final = Path(__file__).with_name("stand_in.py")
_COACH: Final = "parlour/_house/coach.py"


@cache
def _own_modules() -> dict[str, Path]:
    """Parlour and the games."""
    points = metadata.entry_points(group="parlour.games")
    found: dict[str, Path] = {}
    for module in ("parlour", *sorted({point.module.partition(".")[0] for point in points})):
        if (spec := util.find_spec(module)) and spec.origin:
            origin = Path(spec.origin)
            path = origin.parent if spec.submodule_search_locations else origin
            found[path.name] = path
    return found


@cache
def allowed_modules(packages: tuple[str, ...]) -> dict[str, Path]:
    """Parlour, the games, and each allowed distribution with those that it requires."""
    found = dict(_own_modules())
    unread, seen = [*_NEEDED_BY_PARLOUR, *packages], {"parlour"}  # whose services stay outside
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


def importable_names(packages: tuple[str, ...]) -> set[str]:
    """The top-level modules that a bot may import. A package need not be installed here."""
    names = {name.replace("-", "_").lower() for name in packages}
    for package in packages:
        with suppress(ParlourError):
            names.update(allowed_modules((package,)))
    return {name.partition(".")[0] for name in (*names, *allowed_modules(()))}


def allowed_text(packages: tuple[str, ...]) -> str:
    others = "".join(f", {name}" for name in packages)
    return f"a hand-in may import only its own files, the standard library{others} and Parlour"


def house_files() -> dict[str, Path]:
    """The coach, and each game's `bots` and weights, by their paths among the modules."""
    found = {_COACH: _own_modules()["parlour"].parent / _COACH}
    for folder in _own_modules().values():
        for path in (folder / "bots", folder / "bots.py", *folder.rglob(WEIGHTS)):
            found[path.relative_to(folder.parent).as_posix()] = path
    return {
        name: path
        for name, path in found.items()
        if path.exists() and not any(str(parent) in found for parent in Path(name).parents)
    }


def replacements() -> Iterator[tuple[str, Path]]:
    """Yield each path among the modules that holds a house bot, and what a bot sees there."""
    shown = generated_folder({"bots/__init__.py": _STAND_IN.read_text("utf-8"), "empty/": ""})
    for name, path in house_files().items():
        if path.is_dir():
            yield name, shown / "bots"
        elif path.name == WEIGHTS:
            yield name, generated_folder({WEIGHTS: ""}, mode=0) / WEIGHTS
        else:
            yield name, shown / "bots/__init__.py"
            if path.with_name("__pycache__").is_dir():
                yield str(Path(name).with_name("__pycache__")), shown / "empty"


def library_folder(packages: tuple[str, ...]) -> Path:
    """A folder with an empty place for each module, and the entry points of the games."""
    games = metadata.entry_points(group="parlour.games")
    points = "".join(f"{point.name} = {point.value}\n" for point in games)
    modules = allowed_modules(packages).items()
    files = {f"{name}/" if path.is_dir() else name: "" for name, path in modules}
    files["games-0.dist-info/METADATA"] = "Name: games\n"
    files["games-0.dist-info/entry_points.txt"] = f"[parlour.games]\n{points}"
    return generated_folder(files)


def generated_folder(files: dict[str, str], mode: int = 0o644) -> Path:
    """A folder in the cache with these texts, written once. A name that ends in / is a folder."""
    key = sha256(repr((sorted(files.items()), mode)).encode()).hexdigest()[:24]
    folder = cache_folder("sandbox") / key
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            shutil.rmtree(draft := folder.with_suffix(".draft"), ignore_errors=True)
            for name, text in files.items():
                (draft / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
                if not name.endswith("/"):
                    (draft / name).write_text(text, "utf-8")
                    (draft / name).chmod(mode)
            draft.rename(folder)
    return folder
