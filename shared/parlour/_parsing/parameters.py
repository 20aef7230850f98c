"""A bot's parameters, as in `search?budget=2000` or `mybot.py?depth=3&style=bold`."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any, Final

import msgspec

from parlour._text import printable
from parlour.errors import bad_bot

MAX_TEXT: Final = 1000


def parse_parameters(text: str) -> dict[str, Any]:
    """A value is a number, true, false or null if it reads as one, and otherwise text."""
    values: dict[str, Any] = {}
    if len(text) > MAX_TEXT:
        raise bad_bot(f"a bot's parameters are at most {MAX_TEXT} characters")
    for pair in filter(str.strip, re.split(r"[&,;](?=\s*\w+\s*=)|&$", text)):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not key.isidentifier():
            raise bad_bot(f"write a bot's parameter as NAME=VALUE, not '{printable(pair, 40)}'")
        if key in values:
            raise bad_bot(f"the parameter {key} is given twice")
        try:
            values[key] = msgspec.json.decode(value.lower(), type=int | float | bool | None)
        except ValueError:
            values[key] = value
    return values


def keyword_arguments(
    target: Callable[..., Any], values: Mapping[str, Any], skip: int
) -> dict[str, Any]:
    """Match the values, in any case, to the parameters of `target` after its first `skip`."""
    if not values:
        return {}
    taken = list(inspect.signature(target).parameters.values())[skip:]
    named = (each for each in taken if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL))
    names = {each.name.lower(): each.name for each in named}
    for key in values:
        if key.lower() not in names and not any(each.kind is each.VAR_KEYWORD for each in taken):
            known = ", ".join(names.values()) or "none"
            raise bad_bot(f"the bot has no parameter {key}; it has {known}")
    return {names.get(key.lower(), key): value for key, value in values.items()}
