"""What a game may add to the checks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from random import Random
from typing import Any

from parlour.events import Event
from parlour.game import Game


@dataclass(frozen=True, kw_only=True)
class Cases:
    """A game's own cases, registered under its name in the `parlour.cases` entry point."""

    tables: Sequence[tuple[int, Mapping[str, object]]] = ()
    """The numbers of players and the options to try. By default, the default options with the
    default, the least and the greatest number of players."""
    mistakes: Sequence[str] = ()
    """Moves to try wherever they are illegal, in addition to those from random games."""
    twin: Callable[[list[Any], int | None, Random], list[Event] | None] | None = None
    """Given the outcomes of chance and the moves so far, a viewer and a generator, returns the
    same steps with something changed that the viewer may not know, or None. Write it from the
    rules, without `conceal`. Steps that turn out to be illegal are passed over."""
    hides_nothing: bool = False
    """Every seat may see every outcome of chance, although the events could leave parts out."""


def cases_of(game: Game[Any]) -> Cases:
    """The cases that the game has registered, with the defaults filled in."""
    found = entry_points(group="parlour.cases", name=game.name)
    return with_tables(game, next(iter(found)).load() if found else Cases())


def with_tables(game: Game[Any], cases: Cases) -> Cases:
    sizes = dict.fromkeys((game.default_players, game.players[0], game.players[-1]))
    return replace(cases, tables=cases.tables or [(players, {}) for players in sizes])
