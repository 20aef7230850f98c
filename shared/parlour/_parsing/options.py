"""A game's options as people type them: KEY=VALUE."""

from collections.abc import Sequence
from typing import Any, Final

import msgspec

from parlour.errors import ErrorCode, ParlourError
from parlour.game import Game, Options

_WORDS: Final = {"yes": True, "on": True, "no": False, "off": False}


def parse_options(game: Game[Any], pairs: Sequence[str]) -> Options:
    values: dict[str, object] = {}
    for pair in pairs:
        key, equals, text = (part.strip() for part in pair.partition("="))
        key = key.lower().replace("-", "_")
        if not equals:
            raise ParlourError(ErrorCode.BAD_OPTION, f"write an option as KEY=VALUE, not '{pair}'")
        if key in values:
            raise ParlourError(ErrorCode.BAD_OPTION, f"the option {key} is given twice")
        values[key] = _option_value(game, key, text)
    options: Options = game.read_options(values)
    return options


def _option_value(game: Game[Any], key: str, text: str) -> object:
    default = getattr(game.options(), key, None)
    if isinstance(default, bool):
        return _WORDS.get(text.lower(), text)
    if text.startswith(("[", "{")):
        try:
            return msgspec.json.decode(text)
        except (ValueError, RecursionError) as error:
            message = f"the option {key} is not JSON: {error}"
            raise ParlourError(ErrorCode.BAD_OPTION, message) from None
    return text.lower() if isinstance(default, str) else text
