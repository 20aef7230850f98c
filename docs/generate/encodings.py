"""The reference of each game's actions and observations."""

import inspect
from collections.abc import Iterator, Sequence
from importlib.metadata import distribution
from itertools import groupby
from math import prod
from typing import Any, Final

from parlour import Encoding, find_game

MOST_LISTED: Final = 100
"""A longer run of actions is shown by its first few and its last."""

OWN_GAMES: Final = sorted(distribution("parlour").entry_points.select(group="parlour.games").names)
"""The games that come with Parlour, and not those of other installed packages."""


def encodings_page() -> Iterator[str]:
    yield "# Encodings\n"
    yield "An observation is one flat array of `float32`, and these fields lie in it in order, each"
    yield "in row-major order. Seats are listed from the observer's own, going left. A field whose"
    yield "range is 0 to 1 has a 1 for each card, seat or choice that it names. The shapes and"
    yield "ranges here are for a game's default players and options; `encoding.fields` gives them"
    yield "for any other. [Training](../../topics/training.md) describes their use.\n"
    for name in OWN_GAMES:
        game = find_game(name)
        assert game.encoding is not None
        encoding = game.encoding(game.default_players, game.options())
        yield f"## {name}\n"
        yield f"Version {encoding.version}, for {game.default_players} players:"
        yield f"{len(encoding.actions)} actions, and {encoding.size:,} numbers.\n"
        notes = next(kind.__doc__ for kind in type(encoding).__mro__ if kind.__doc__)
        yield f"{inspect.cleandoc(notes)}\n"
        yield from _actions(encoding.actions)
        yield from _fields(encoding)


def _actions(actions: Sequence[str]) -> Iterator[str]:
    yield "| Actions | |\n|---|---|"
    first = 0
    for _, run in groupby(actions, key=_kind):
        names = [f"`{name}`" for name in run]
        last = first + len(names) - 1
        shown = names if len(names) <= MOST_LISTED else [*names[:5], "…", names[-1]]
        yield f"| {first if first == last else f'{first} to {last}'} | {', '.join(shown)} |"
        first = last + 1
    yield ""


def _kind(action: str) -> str:
    """What groups an action with its neighbours: a card's suit, or a move's verb."""
    return action[-1] if action.isupper() else action.rpartition(" ")[0].partition(" ")[0]


def _fields(encoding: Encoding[Any]) -> Iterator[str]:
    yield "| Field | Starts at | Shape | Range | Meaning |\n|---|---|---|---|---|"
    start = 0
    for field in encoding.fields:
        shape, bounds = " × ".join(map(str, field.shape)), f"{field.least:,g} to {field.most:,g}"
        yield f"| `{field.name}` | {start} | {shape} | {bounds} | {field.meaning} |"
        start += prod(field.shape)
    yield ""
