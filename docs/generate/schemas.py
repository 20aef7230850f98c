"""JSON Schema, made from the structs."""

import json
import operator
from functools import reduce
from importlib.metadata import distribution
from typing import Any

import msgspec

from parlour._protocol.wire import MAX_MESSAGES, VERSION
from parlour.events import Ejected, Moved
from parlour.game import Game
from parlour.messages.catalogue import Command, Notice
from parlour.record import Record
from parlour.registry import find_game


def schemas() -> dict[str, str]:
    """The text of each schema file, by its name."""
    own = distribution("parlour").entry_points.select(group="parlour.games")
    documents = {"protocol": _protocol_document()}
    documents |= {name: _game_document(find_game(name)) for name in sorted(own.names)}
    return {
        f"{name}.json": json.dumps(document, indent=1, ensure_ascii=False) + "\n"
        for name, document in documents.items()
    }


def _protocol_document() -> dict[str, Any]:
    document = _document("body", command=Command, notice=Notice, record=Record)
    bodies = {
        "body": {"anyOf": [_reference("command_body"), _reference("notice_body")]},
        "command_body": _envelope("command"),
        "notice_body": _envelope("notice"),
    }
    return document | {"$defs": bodies | document["$defs"]}


def _envelope(message: str) -> dict[str, Any]:
    messages = {"type": "array", "items": _reference(message), "maxItems": MAX_MESSAGES}
    return {
        "type": "object",
        "properties": {"version": {"const": VERSION}, "messages": messages},
        "required": ["version", "messages"],
    }


def _game_document(game: Game[Any]) -> dict[str, Any]:
    view = game.observe(game.default_players, game.options(), None)
    event = reduce(operator.or_, game.events, Moved | Ejected)
    return _document("event", options=game.options, event=event, view=type(view))


def _reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _document(root: str, **types: Any) -> dict[str, Any]:
    references, definitions = msgspec.json.schema_components(list(types.values()))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **_reference(root),
        "$defs": dict(zip(types, references, strict=True)) | definitions,
    }
