"""JSON Schema, made from the structs."""

import json
import operator
from functools import reduce
from importlib.metadata import distribution
from typing import Any

import msgspec

from parlour.events import Ejected, Moved
from parlour.game import Game
from parlour.messages.catalogue import Command, Notice
from parlour.record import Record
from parlour.registry import find_game


def schemas() -> dict[str, str]:
    """The text of each schema file, by its name."""
    own = distribution("parlour").entry_points.select(group="parlour.games")
    documents = {"protocol": _document(command=Command, notice=Notice, record=Record)}
    documents |= {name: _game_document(find_game(name)) for name in sorted(own.names)}
    return {
        f"{name}.json": json.dumps(document, indent=1, ensure_ascii=False) + "\n"
        for name, document in documents.items()
    }


def _game_document(game: Game[Any]) -> dict[str, Any]:
    view = game.observe(game.default_players, game.options(), None)
    event = reduce(operator.or_, game.events, Moved | Ejected)
    return _document(options=game.options, event=event, view=type(view))


def _document(**roots: Any) -> dict[str, Any]:
    references, definitions = msgspec.json.schema_components(list(roots.values()))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$defs": dict(zip(roots, references, strict=True)) | definitions,
    }
