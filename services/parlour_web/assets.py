"""The scripts and styles of a page, each known as PACKAGE/FILE.

Anyone may read them, so Parlour's own come from its release and not from whatever lies in its
folders now. A script in a game's folder is served only if the game's drawing uses it.
"""

import inspect
import os
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Final

from parlour import find_game
from parlour_web.release import release_files

GENERIC: Final = "parlour_web/generic.js"
MEDIA_TYPES: Final = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATIC: Final = Path(__file__).with_name("static")


@cache
def _home_of(game_name: str) -> tuple[str, Path]:
    """The package and the folder of a game's drawing.

    It is in `page/` if the view class is in `rules/`, and otherwise beside the view class.
    """
    game = find_game(game_name)
    view = type(game.observe(game.default_players, game.options(), None))
    package = view.__module__.rpartition(".")[0] or view.__module__
    folder = Path(inspect.getfile(view)).parent
    if folder.name == "rules" and folder.with_name("page").is_dir():
        return f"{package.removesuffix('rules')}page", folder.with_name("page")
    return package, folder


def drawing_of(game_name: str) -> str:
    """The module that draws a game."""
    package, folder = _home_of(game_name)
    return f"{package}/drawing.js" if "drawing.js" in _files_in(package, folder) else GENERIC


def game_assets(game_name: str) -> dict[str, bytes]:
    """A game's drawing, the scripts that it names, those that they name, and the styles."""
    if drawing_of(game_name) == GENERIC:
        return {}
    package, folder = _home_of(game_name)
    files = _files_in(package, folder)
    used = ["drawing.js"]
    for script in used:  # the list grows as further scripts are found
        used += [
            name for name in files if name not in used and f"/{name}".encode() in files[script]
        ]
    return {
        f"{package}/{name}": contents
        for name, contents in files.items()
        if name in used or name.endswith(".css")
    }


def static_assets(subfolder: str = "") -> dict[str, bytes]:
    """Return the files that all pages share, or those of a subfolder such as `hall/`."""
    files = _files_in(f"parlour_web/static/{subfolder}", _STATIC / subfolder)
    return {f"parlour_web/{subfolder}{name}": contents for name, contents in files.items()}


@cache
def _files_in(package: str, folder: Path) -> dict[str, bytes]:
    """The scripts, styles and pictures directly in the folder of `package`, by name.

    Only a folder that the release lacks, such as that of somebody else's game, is read as it is.
    """
    in_release = PurePosixPath("services", package.replace(".", "/"))
    release = {} if os.environ.get("PARLOUR_WEB_UNCOMMITTED") == "1" else release_files()
    paths = [path for path in map(PurePosixPath, release) if path.parent == in_release]
    if paths:
        return {path.name: release[str(path)] for path in paths if path.suffix in MEDIA_TYPES}
    found = (path for path in sorted(folder.iterdir()) if path.suffix in MEDIA_TYPES)
    return {path.name: path.read_bytes() for path in found if path.is_file()}
