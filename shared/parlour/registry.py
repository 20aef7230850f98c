"""The games that are installed, found through their entry points."""

import copyreg
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pkgutil import resolve_name
from typing import Any

from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError
from parlour.game import Game


@cache
def _entry_points() -> dict[str, str]:
    from importlib.metadata import entry_points  # a quarter of the start of a bot's process

    return {point.name.lower(): point.value for point in entry_points(group="parlour.games")}


_overrides: dict[str, Game[Any]] = {}


def game_names() -> list[str]:
    """The names of the installed games, sorted."""
    return sorted(_entry_points())


@cache
def _load(name: str) -> Game[Any]:
    game: Game[Any] = resolve_name(_entry_points()[name])
    return game


def find_game(name: str) -> Game[Any]:
    """An installed game, by its name in any case. Raises `ParlourError` if there is none."""
    key = name.strip().lower()
    if key in _overrides:
        return _overrides[key]
    if key not in _entry_points():
        message = f"there is no game '{printable(name, 40)}'; choose from {', '.join(game_names())}"
        raise ParlourError(ErrorCode.UNKNOWN_GAME, message)
    return _load(key)


def source_of(name: str) -> str:
    """The game's entry point, so that another process can `preload` it without a search."""
    return _entry_points().get(name, "")


def preload(source: str) -> None:
    game = resolve_name(source)
    _overrides[game.name] = game


@contextmanager
def registered(game: Game[Any]) -> Iterator[None]:
    """Within the block, `find_game` gives this game for its name, installed or not."""
    _overrides[game.name] = game
    try:
        yield
    finally:
        del _overrides[game.name]


def engine_names() -> list[str]:
    return sorted({find_game(name).engine for name in game_names()})


def _reduce_game(game: Game[Any]) -> Any:
    """An installed game is copied and pickled by its name, since it holds lambdas."""
    if game.name in _entry_points() and find_game(game.name) is game:
        return find_game, (game.name,)
    return game.__reduce__()


copyreg.pickle(Game, _reduce_game)
