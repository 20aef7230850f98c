"""Loading a Python bot into this process, as `python bot.py` would in the bot's folder."""

import inspect
import os
import pkgutil
import random
import secrets
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, Final

from parlour._parsing.parameters import keyword_arguments
from parlour.errors import bad_bot
from parlour.messages.games import YourTurn
from parlour.registry import find_game, game_names

NAME: Final = "__mp_main__"
"""What multiprocessing calls a main module whose `__main__` block is not to run."""

_PACKAGE: Final = "__bot__"
"""The name of the bot's own folder as a package, so that `from . import cards` works."""
_LOADED_BY_PYTHON: Final = {"abc", "codecs", "encodings", "io", "os", "site", "stat", "parlour"}
_replaced: Final[list[ModuleType]] = []


def load_bot(
    path: Path, project: Path, parameters: Mapping[str, Any], seed: int = 0
) -> Callable[[YourTurn], Any]:
    """Run the file, and return what makes its bot for a game. The file may raise anything.

    `project` is the folder that holds all the bot's files.
    """
    path = path.absolute()
    sys.path.append(str(project.resolve()))  # as an IDE does, so that `import src.cards` works
    _enter_folder(path.parent)
    sys.modules[_PACKAGE] = package = ModuleType(_PACKAGE)
    package.__path__ = [str(path.parent)]
    module = ModuleType(NAME)
    module.__package__ = _PACKAGE
    module.__file__, sys.argv = str(path), [path.name]
    _replaced.append(sys.modules["__main__"])  # kept alive, since it is still running
    sys.modules["__main__"] = sys.modules[NAME] = module
    sys.modules.setdefault(path.stem, module)
    seed_generators(seed)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    bot = _find_bot(module, path)
    is_class = inspect.isclass(bot)
    bot = partial(bot, **keyword_arguments(bot, parameters, skip=not is_class))

    def make_bot(turn: YourTurn) -> Any:
        seed_generators(turn.seed)
        return bot() if is_class else bot

    return make_bot


def seed_generators(seed: int) -> None:
    """Seed `random` and NumPy, so that a bot that uses them repeats with the game's seed."""
    random.seed(seed)
    # NumPy seeds every new generator from this function.
    _entropy.seed(seed)
    secrets.randbits = _entropy.getrandbits  # type: ignore[assignment]
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.bit_generator.randbits = _entropy.getrandbits
        numpy_random.seed(seed % 2**32)


_entropy: Final = random.Random()


def _enter_folder(folder: Path) -> None:
    """Make the bot's own modules come first, even before those that Parlour has imported."""
    own = {module.name for module in pkgutil.iter_modules([str(folder)])}
    own -= {*_LOADED_BY_PYTHON, *sys.builtin_module_names}
    if own & sys.stdlib_module_names:  # the games must get the real ones
        for game in game_names():
            find_game(game)
    for name in [each for each in sys.modules if each.partition(".")[0] in own - {"__main__"}]:
        _replaced.append(sys.modules.pop(name))
    os.chdir(folder)
    sys.path.insert(0, str(folder))


def _find_bot(module: ModuleType, path: Path) -> Callable[..., Any]:
    function = getattr(module, "play", None)
    if callable(function):
        return function  # type: ignore[no-any-return]
    classes = filter(inspect.isclass, vars(module).values())
    playing = {kind for kind in classes if hasattr(kind, "play")}
    own = {kind for kind in playing if kind.__module__ == NAME}
    bots = own or {kind for kind in playing if not kind.__module__.startswith("parlour")}
    leaves = [kind for kind in bots if not set(kind.__subclasses__()) & bots]
    if len(leaves) != 1:
        wanted = "a function play(turn), or one class with that method"
        raise bad_bot(f"{path.name} must define {wanted}")
    return leaves[0]
