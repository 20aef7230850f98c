"""Finding the bot in a Python file."""

import importlib.util
import inspect
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.games import YourTurn


def load_bot(path: Path) -> Callable[[YourTurn], Any]:
    """Run the file, and return what makes its bot for a game. The file may raise anything."""
    sys.path.append(str(path.resolve().parent))  # last, so that no module is shadowed
    spec = importlib.util.spec_from_file_location("parlour_bot", path)
    if spec is None or spec.loader is None:
        raise ParlourError(ErrorCode.BAD_BOT, f"{path} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    classes = [
        value
        for value in vars(module).values()
        if inspect.isclass(value) and value.__module__ == spec.name and hasattr(value, "play")
    ]
    leaves = [kind for kind in set(classes) if not set(kind.__subclasses__()) & set(classes)]
    function = getattr(module, "play", None)
    if not callable(function) and len(leaves) != 1:
        raise ParlourError(
            ErrorCode.BAD_BOT,
            f"{path} must define a function play(turn), or one class with that method",
        )

    def make_bot(turn: YourTurn) -> Any:
        random.seed(turn.seed)  # so that a bot that uses the module repeats with the game's seed
        return function if callable(function) else leaves[0]()

    return make_bot
