"""The scripts and styles of a page, each known as PACKAGE/FILE."""

import inspect
from functools import cache
from pathlib import Path
from typing import Final

from parlour.registry import find_game

STATIC: Final = Path(__file__).with_name("static")
FORM_ASSETS: Final = {f"parlour_web/{it}": STATIC / it for it in ("forms/forms.css", "icon.svg")}
GENERIC: Final = "parlour_web/generic.js"


@cache
def _home_of(game_name: str) -> tuple[str, Path]:
    """The package that holds a game's view class, and its folder."""
    game = find_game(game_name)
    view = type(game.observe(game.default_players, game.options(), None))
    package = view.__module__.rpartition(".")[0] or view.__module__
    return package, Path(inspect.getfile(view)).parent


def drawing_of(game_name: str) -> str:
    """The module that draws a game."""
    package, folder = _home_of(game_name)
    return f"{package}/drawing.js" if (folder / "drawing.js").exists() else GENERIC


def game_assets(game_name: str) -> dict[str, Path]:
    return {} if drawing_of(game_name) == GENERIC else _assets(*_home_of(game_name))


def viewer_assets() -> dict[str, Path]:
    return _assets("parlour_web", STATIC)


def hall_assets() -> dict[str, Path]:
    return _assets("parlour_web/hall", STATIC / "hall")


def _assets(prefix: str, folder: Path) -> dict[str, Path]:
    files = (path for path in sorted(folder.iterdir()) if path.suffix in (".js", ".css"))
    return {f"{prefix}/{path.name}": path for path in files}
