"""Every generated file of the manual."""

from collections.abc import Iterator
from importlib import import_module
from typing import Final

from docs.generate.commands import commands_page
from docs.generate.docstrings import attribute_docs
from docs.generate.encodings import OWN_GAMES, encodings_page
from docs.generate.reference import MODULES, module_page
from docs.generate.requests import requests_page
from docs.generate.schemas import schemas
from parlour import ErrorCode, find_game

NOTE: Final = "<!-- `make docs` writes this page from the source. -->\n\n"


def generated_files() -> dict[str, str]:
    """The text of each, by its path under docs."""
    pages = {f"reference/api/{name}.md": module_page(name) for name in MODULES}
    pages |= {
        "reference/api/README.md": _index(),
        "reference/api/encodings.md": encodings_page(),
        "reference/commands.md": commands_page(),
        "reference/errors.md": _errors(),
        "reference/requests.md": requests_page(),
    }
    texts = {name: NOTE + "\n".join(lines).rstrip() + "\n" for name, lines in pages.items()}
    return texts | {f"schema/{name}": text for name, text in schemas().items()}


def _index() -> Iterator[str]:
    yield "# API reference\n"
    yield "These modules are public. The structs of `parlour.messages` are too, and"
    yield "[their schema](../../schema/protocol.json) describes them."
    yield "[Encodings](encodings.md) lists each game's actions and observations.\n"
    yield "| Module | |\n|---|---|"
    for name in MODULES:
        yield f"| [`{name}`]({name}.md) | {(import_module(name).__doc__ or '').splitlines()[0]} |"


def _errors() -> Iterator[str]:
    yield "# Error codes\n"
    yield "An `error` message and a `ParlourError` carry one of these codes, the members of"
    yield "`parlour.ErrorCode`. They never change. A request that is refused changes nothing."
    yield "An illegal move has one of its game's codes instead, which [follow](#illegal-moves).\n"
    yield "| Code | Cause |\n|---|---|"
    docs = attribute_docs(ErrorCode)
    for code in ErrorCode:
        yield f"| `{code}` | {docs[code.name]} |"
    yield "\n## Illegal moves\n"
    yield "Each code names a rule of its game."
    for name in OWN_GAMES:
        yield f"\n### {name}\n\n| Code | Rule |\n|---|---|"
        for contract, rule in find_game(name).contracts.items():
            yield f"| `{contract}` | {rule} |"
