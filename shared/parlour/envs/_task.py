"""What an environment is made for: a game, its players and options, and their encoding."""

import inspect
import operator
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any, Final, Self

import numpy as np

from parlour._text import printable
from parlour.encoding import Encoding
from parlour.errors import ErrorCode, ParlourError
from parlour.game import Game, Options, Score
from parlour.kernel._compiled import Compiled
from parlour.registry import find_game

MAX_EMPTY_GAMES: Final = 1000
"""The most games in a row that may have no move, as when the blinds put everyone all in."""


class SlowPathWarning(UserWarning):
    """An environment runs on the Python rules, since its game or an opponent has no kernel."""


@dataclass(frozen=True)
class Task:
    game: Game[Any]
    players: int
    options: Options
    encoding: Encoding[Any]
    settings: Mapping[str, object]
    turns: range = range(1)
    """A game is played with its seats turned by one of these numbers, which moves the dealer.
    Seat `s` of that game is the caller's seat `s + turn`."""

    @classmethod
    def read(cls, name: str, players: int | None, choices: Mapping[str, object]) -> Self:
        """`choices` are the game's options, the settings of its encoding, and perhaps `dealer`."""
        if not isinstance(name, str):
            raise ParlourError(ErrorCode.UNKNOWN_GAME, "give the game by its name")
        game, rest = find_game(name), {key: _plain(value) for key, value in choices.items()}
        settings = {key: rest.pop(key) for key in default_settings(game) if key in rest}
        dealer = None if "dealer" in game.options.__struct_fields__ else rest.pop("dealer", None)
        options = game.read_options(rest)
        count = game.read_players(None if players is None else whole_number("players", players))
        game.start(count, options)
        encoding = encoding_of(game, count, options, settings)
        return cls(game, count, options, encoding, settings, _turns(encoding, count, dealer))

    @property
    def reward_unit(self) -> float:
        """A score is divided by this to give a reward. It is negative where points are bad."""
        return -self.encoding.reward_unit if self.game.lowest_wins else self.encoding.reward_unit

    @property
    def worst_reward(self) -> float:
        """What the rewards of a forfeited game add up to."""
        return self.game.worst_score(self.players, self.options) / self.reward_unit

    def turned(self, turn: int) -> Self:
        """Return the table at which a game is played when its seats are turned."""
        options = self.encoding.renumbered(self.options, turn)
        if options == self.options:
            return self
        encoding = encoding_of(self.game, self.players, options, self.settings)
        return replace(self, options=options, encoding=encoding)

    def rewards(self, scores: Sequence[Score], turn: int) -> list[float]:
        """Turn a game's scores into rewards, in the order of the caller's seats."""
        unit = self.reward_unit
        return [scores[seat - turn] / unit + 0.0 for seat in range(self.players)]

    def missing_kernel(self) -> str | None:
        """Say why the game cannot run on a kernel, or return None if it can."""
        if not isinstance(self.encoding, Compiled):
            return "it has no kernel"
        return None if self.encoding.is_built else "Parlour was installed without its kernels"

    @property
    def kernel(self) -> Compiled[Any]:
        """The encoding of a game that is known to have a kernel."""
        assert isinstance(self.encoding, Compiled)
        return self.encoding

    def warn_of_slow_path(self, reason: str | None) -> None:
        if reason:
            message = f"{self.game.name} is on the slow path, the Python rules: {reason}"
            warnings.warn(message, SlowPathWarning, stacklevel=3)

    def has_no_moves(self) -> ParlourError:
        return ParlourError(
            ErrorCode.BAD_OPTION,
            f"with these options, {MAX_EMPTY_GAMES:,} games in a row ended before a move was due",
        )


def _plain(value: object) -> object:
    """Turn NumPy's numbers and arrays, as a sweep gives them, into Python's."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _turns(encoding: Encoding[Any], players: int, dealer: object) -> range:
    if dealer is None:
        return range(1 if encoding.dealer is None else players)
    if encoding.dealer is None:
        raise ParlourError(ErrorCode.BAD_OPTION, "the dealer of this table cannot be chosen")
    turn = (whole_number("dealer", dealer, range(players)) - encoding.dealer) % players
    return range(turn, turn + 1)


def default_settings(game: Game[Any]) -> Mapping[str, object]:
    return _keyword_defaults(game.encoding) if game.encoding else {}


@cache
def _keyword_defaults(function: Callable[..., object]) -> Mapping[str, object]:
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}


def encoding_of(
    game: Game[Any], players: int, options: Options, settings: Mapping[str, object]
) -> Encoding[Any]:
    if game.encoding is None:
        raise ParlourError(ErrorCode.NO_ENCODING, f"{game.name} declares no encoding")
    defaults = default_settings(game)
    if unknown := settings.keys() - defaults.keys():
        message = f"the encoding of {game.name} has no setting '{min(unknown)}'"
        raise ParlourError(ErrorCode.BAD_OPTION, message)
    settings = {name: _plain(value) for name, value in settings.items()}
    encoding = game.encoding(players, options, **settings)
    shown = (f", {name}={_setting_text(value)}" for name, value in {**defaults, **settings}.items())
    encoding.identity = f"{game.name} version {encoding.version}, {players} players{''.join(shown)}"
    return encoding


def _setting_text(value: object) -> str:
    """Equal settings get the same text, whether they hold lists or tuples, and 1 or 1.0."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_setting_text, value))}]"
    return str(value).removesuffix(".0") if isinstance(value, float) else repr(value)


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
