"""JSON Schema, generated from the structs. `python -m docs.generate.schemas DIR` writes it."""

import json
import operator
import sys
from functools import reduce
from pathlib import Path
from typing import Any

import msgspec

from parlour.events import Ejected, Moved
from parlour.game import Game
from parlour.messages.catalogue import Command, Notice
from parlour.record import Record
from parlour.registry import find_game, game_names


def schemas() -> dict[str, str]:
    """The text of each schema file, by its name."""
    documents = {"protocol": _document(command=Command, notice=Notice, record=Record)}
    documents |= {name: _game_document(find_game(name)) for name in game_names()}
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


if __name__ == "__main__":
    for file_name, text in schemas().items():
        Path(sys.argv[1], file_name).write_text(text, encoding="utf-8")
