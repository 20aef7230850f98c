"""What an environment is made for: a game, its players and options, and their encoding."""

import inspect
import operator
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Final, Self

from parlour._text import printable
from parlour.encoding import Encoding
from parlour.errors import ErrorCode, ParlourError
from parlour.game import Game, Options
from parlour.kernel._compiled import Compiled
from parlour.registry import find_game

MAX_EMPTY_GAMES: Final = 1000
"""The most games in a row that may have no move, as when the blinds put everyone all in."""


class SlowPathWarning(UserWarning):
    """An environment runs on the Python rules, since its game has no compiled kernel."""


@dataclass(frozen=True)
class Task:
    game: Game[Any]
    players: int
    options: Options
    encoding: Encoding[Any]

    @classmethod
    def read(cls, name: str, players: int | None, choices: Mapping[str, object]) -> Self:
        """`choices` are the game's options, and the settings of its encoding."""
        if not isinstance(name, str):
            raise ParlourError(ErrorCode.UNKNOWN_GAME, "give the game by its name")
        game = find_game(name)
        known = setting_names(game)
        settings = {key: value for key, value in choices.items() if key in known}
        options = game.read_options({key: choices[key] for key in choices if key not in known})
        count = game.read_players(None if players is None else whole_number("players", players))
        game.start(count, options)
        return cls(game, count, options, encoding_of(game, count, options, settings))

    @property
    def sign(self) -> int:
        """The factor that turns a score into a reward."""
        return -1 if self.game.lowest_wins else 1

    def kernel(self) -> Compiled[Any] | None:
        """Return the compiled encoding, or warn and return None if there is none."""
        if not isinstance(self.encoding, Compiled):
            reason = "it has no kernel"
        elif not self.encoding.is_built:
            reason = "Parlour was installed without its kernels"
        else:
            return self.encoding
        message = f"{self.game.name} is on the slow path, the Python rules: {reason}"
        warnings.warn(message, SlowPathWarning, stacklevel=3)
        return None

    def has_no_moves(self) -> ParlourError:
        return ParlourError(
            ErrorCode.BAD_OPTION,
            f"with these options, {MAX_EMPTY_GAMES:,} games in a row ended before a move was due",
        )


def setting_names(game: Game[Any]) -> set[str]:
    parameters = inspect.signature(game.encoding).parameters.values() if game.encoding else ()
    return {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}


def encoding_of(
    game: Game[Any], players: int, options: Options, settings: Mapping[str, object]
) -> Encoding[Any]:
    if game.encoding is None:
        raise ParlourError(ErrorCode.NO_ENCODING, f"{game.name} declares no encoding")
    if settings and (unknown := settings.keys() - setting_names(game)):
        message = f"the encoding of {game.name} has no setting '{min(unknown)}'"
        raise ParlourError(ErrorCode.BAD_OPTION, message)
    return game.encoding(players, options, **settings)


def whole_number(name: str, value: Any, allowed: range | None = None) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool) or (allowed and number not in allowed):
        bounds = f" from {allowed[0]:,} to {allowed[-1]:,}" if allowed else ""
        message = f"{name} must be a whole number{bounds}, not {printable(repr(value), 40)}"
        raise ParlourError(ErrorCode.BAD_OPTION, message)
    return number


def seeded(seed: int | None) -> Random:
    """Return a generator. If `seed` is None, it is seeded unpredictably."""
    return Random(None if seed is None else whole_number("seed", seed, range(2**64)))
