"""The one list of what is left out of a bot's files, whether they are in a folder or an archive."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Final, NamedTuple

from parlour._text import printable

MANIFEST: Final = "parlour.toml"
FOLDER_MARK: Final = ".empty-folder"
"""An empty file of this name stands for its folder, in which a bot may write its log."""
MAX_NAMES_SHOWN: Final = 10

_LITTER: Final = re.compile(
    r"\..*|__macosx|__pycache__|thumbs\.db|desktop\.ini|.*\.pyc|.*~|venv|.*\.egg-info"
    r"|cmake-build-(debug|release|relwithdebinfo|minsizerel|default).*",
    re.IGNORECASE,
)
_MADE_BY_TOOLS: Final = re.compile(
    r"node_modules|CMakeFiles|CMakeCache\.txt|pyvenv\.cfg|.*\.(dSYM|ilk|idb|ipch|pdb|tlog)"
)
_IN_ENVIRONMENT: Final = re.compile(r"bin|etc|include|lib|lib64|man|scripts|share", re.IGNORECASE)
_BUILT_FROM: Final = {
    "target": {"pom.xml", "Cargo.toml"},
    "build": {"build.gradle", "build.gradle.kts"},
}
"""The folder that each build tool writes, and the files beside it that show the tool."""


class Tree(NamedTuple):
    """Files and folders, by their paths. The path of the whole is empty."""

    names_in: Callable[[str], Collection[str]]
    """The names in a folder, with `FOLDER_MARK` if it has no other. A file has none."""
    start_of: Callable[[str], bytes]
    """The first few thousand bytes of a file."""


def is_litter(name: str) -> bool:
    """Whether a file is of the kind that editors, archivers and version control leave behind."""
    return bool(_LITTER.fullmatch(name))


def is_folder_mark(path: str) -> bool:
    return path.endswith(f"/{FOLDER_MARK}")


def kept_paths(tree: Tree, left_out: list[str]) -> Iterator[str]:
    """Yield the path of each file or folder's mark that is kept, and add the rest to `left_out`."""
    unread = [("", tree.names_in(""), b"")]
    while unread:
        prefix, names, manifest = unread.pop()
        for name in (each for each in names if each.lower() == MANIFEST):
            manifest = tree.start_of(prefix + name)
        if prefix and all(map(is_litter, names)):
            yield prefix + FOLDER_MARK
        for name in (each for each in names if each != FOLDER_MARK):
            path = prefix + name
            if is_litter(name) or _MADE_BY_TOOLS.fullmatch(name):
                left_out.append(path)
            elif not (inner := tree.names_in(path)):
                if "pyvenv.cfg" in names and _IN_ENVIRONMENT.fullmatch(name):
                    left_out.append(path)  # such as its link `lib64`
                else:
                    yield path
            elif (
                _is_environment(name, inner, names)
                or _is_old_environment(tree, path, inner)
                or (_is_build_folder(name, inner, names) and not _is_run_from(name, manifest))
            ):
                left_out.append(path)
            else:
                unread.append((f"{path}/", inner, manifest))


def _is_environment(name: str, inner: Collection[str], beside: Collection[str]) -> bool:
    """A virtual environment may be the project's own folder, so only its parts are left out."""
    return "conda-meta" in inner or bool("pyvenv.cfg" in beside and _IN_ENVIRONMENT.fullmatch(name))


def _is_old_environment(tree: Tree, path: str, inner: Collection[str]) -> bool:
    """Older releases of virtualenv write no `pyvenv.cfg`."""
    if not all(is_litter(name) or _IN_ENVIRONMENT.fullmatch(name) for name in inner):
        return False
    return any("activate" in tree.names_in(f"{path}/{name}") for name in inner)


def _is_build_folder(name: str, inner: Collection[str], beside: Collection[str]) -> bool:
    is_cmakes = "CMakeCache.txt" in inner and "CMakeLists.txt" not in inner
    is_intellijs = name == "out" and "production" in inner
    return is_cmakes or is_intellijs or any(each in beside for each in _BUILT_FROM.get(name, ()))


def _is_run_from(folder: str, manifest: bytes) -> bool:
    """Whether the manifest builds nothing, and runs a program that was built in this folder."""
    text = manifest.decode(errors="replace")
    return f"{folder}/" in text and not re.search(r"^\s*build\s*=", text, re.MULTILINE)


def shortened(left_out: Collection[str], kept: Collection[str]) -> tuple[str, ...]:
    """Name a folder in place of its contents, where nothing in it is kept."""
    in_use = {folder for path in kept for folder in _folders_of(path)}
    outermost = (
        next((folder for folder in _folders_of(path) if folder not in in_use), path)
        for path in left_out
    )
    return tuple(sorted(set(outermost), key=lambda path: (path.count("/"), path)))


def _folders_of(path: str) -> Iterator[str]:
    return (path[: found.start()] for found in re.finditer("/", path))


def left_out_text(left_out: Sequence[str]) -> str:
    """A sentence that names what was left out, or an empty text if nothing was."""
    left_out = [path for path in left_out if not path.endswith(".gitkeep")]  # its folder stays
    names = ", ".join(printable(path, 60) for path in left_out[:MAX_NAMES_SHOWN])
    more = len(left_out) - MAX_NAMES_SHOWN
    rest = f" and {more:,} more" if more > 0 else ""
    return f"Left out: {names}{rest}." if names else ""
