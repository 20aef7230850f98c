"""Who plays each seat of an environment, and whether a kernel can play them all."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour._bots.spec import BotSpec
from parlour._house.bots import default_bot, find_house_bot
from parlour._text import printable
from parlour.envs._opponents import CallableOpponent, ProcessOpponent
from parlour.envs._task import Task, encoding_of
from parlour.envs._turns import Policy, PolicyBot, has_rng_parameter, require_identity
from parlour.errors import ErrorCode, ParlourError
from parlour.kernel._search import KernelSearcher
from parlour.turn import Bot

Opponent: TypeAlias = str | Bot | Policy
Opponents: TypeAlias = Opponent | Sequence[Opponent | None] | None

# The roles of a seat, as in batch.h. A greater number is the budget of a search.
POLICY: Final = -2
LEARNER: Final = -1
RANDOM: Final = 0


class BatchedPolicy:
    """A function that is given the rows of many games at once, and returns an action for each."""

    def __init__(self, policy: Policy, *, takes_one_row: bool = False) -> None:
        self.policy, self._takes_one_row = policy, takes_one_row
        self._wants_rng = has_rng_parameter(policy)

    def act(self, observations: NDArray[Any], masks: NDArray[Any], rng: np.random.Generator) -> Any:
        extra = {"rng": rng} if self._wants_rng else {}
        if self._takes_one_row:
            return [self.policy(*row, **extra) for row in zip(observations, masks, strict=True)]
        return self.policy(observations, masks, **extra)


@dataclass(frozen=True)
class HouseBot:
    name: str
    """Its name and parameters."""
    bot: Bot
    role: int | None
    """Its role in the game's kernel, or None if it plays only in Python."""


Player: TypeAlias = BatchedPolicy | HouseBot | CallableOpponent | ProcessOpponent
"""The last two play one game at a time."""


@dataclass(frozen=True)
class Plan:
    """How some games are played. With no learner in any seat, each row plays just one game."""

    task: Task
    seats: Sequence[Player | None]
    """The player of each seat, or None for a learner."""
    skips_forced: bool = False
    """Whether a learner is asked only when it has a choice, as a batched policy always is."""
    is_endless: bool = True
    """Whether the step that ends a game begins the next. If not, the following step does."""
    needs_views: bool = False
    """Whether the table is to be drawn, which only the Python rules can do."""

    @property
    def roles(self) -> list[int | None]:
        return [_role_of(player) for player in self.seats]

    def missing_kernel(self) -> str | None:
        """Say why these games cannot run on a kernel, or return None if they can."""
        for player in self.seats:
            if _role_of(player) is None and not self.task.missing_kernel():
                name = player.name if isinstance(player, HouseBot) else "an opponent"
                return f"{name} plays in Python"
        return "its table is drawn" if self.needs_views else self.task.missing_kernel()


def _role_of(player: Player | None) -> int | None:
    if isinstance(player, HouseBot):
        return player.role
    if isinstance(player, BatchedPolicy):
        return POLICY
    return LEARNER if player is None else None


def read_opponents(
    task: Task, opponents: Opponents, *, takes_any_bot: bool, takes_learners: bool = False
) -> list[Player | None]:
    """Return the players from the learner's left. Seats that share a policy share its calls."""
    wanted = task.players - 1
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        opponents = [default_bot(task.game) if opponents is None else opponents] * wanted
    if len(opponents) != wanted:
        message = f"{wanted} opponents are needed, not {len(opponents)}"
        raise ParlourError(ErrorCode.BAD_PLAYERS, message)
    policies: dict[int, Player] = {}
    players: list[Player | None] = []
    for opponent in opponents:
        if opponent is None and takes_learners:
            players.append(None)
            continue
        player = read_player(task, opponent, takes_any_bot=takes_any_bot)
        is_policy = isinstance(player, BatchedPolicy)
        players.append(policies.setdefault(id(opponent), player) if is_policy else player)
    return players


def read_player(task: Task, opponent: object, *, takes_any_bot: bool) -> Player:
    if isinstance(opponent, PolicyBot):
        own = encoding_of(task.game, task.players, task.options, opponent.settings)
        for identity in (opponent.identity, own.identity):
            require_identity(identity, task.encoding)
        return BatchedPolicy(opponent.policy, takes_one_row=True)
    shown, spec = printable(repr(opponent), 40), None
    if isinstance(opponent, str):
        if (spec := BotSpec.parse(opponent)).is_house:
            return _house_bot(task, spec.label)
    elif not callable(getattr(opponent, "play", opponent)):
        raise ParlourError(ErrorCode.UNKNOWN_BOT, f"{shown} is neither a bot nor the name of one")
    elif callable(opponent) and not hasattr(opponent, "play"):
        may_be_bot = takes_any_bot and _takes(opponent, 1)
        if _takes(opponent, 2) and not may_be_bot:
            return BatchedPolicy(opponent)
    if not takes_any_bot:
        message = f"{shown} plays one game at a time; give a house bot or a batched policy"
        raise ParlourError(ErrorCode.UNKNOWN_BOT, message)
    return ProcessOpponent(spec) if spec else CallableOpponent(opponent)  # type: ignore[arg-type]


def _takes(function: Callable[..., Any], count: int) -> bool:
    """Whether it may be called with so many arguments, beside `rng`."""
    extra = {"rng": None} if count > 1 and has_rng_parameter(function) else {}
    try:
        inspect.signature(function).bind(*range(count), **extra)
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)  # it has no signature, so it may take anything
    return True


def _house_bot(task: Task, name: str) -> HouseBot:
    bot, role = find_house_bot(task.game, name), None
    if isinstance(search := getattr(bot, "func", bot), KernelSearcher):
        role = getattr(bot, "keywords", {}).get("budget", search.budget)
    elif name == "random" and not task.missing_kernel():
        is_uniform = "random" not in task.game.bots
        role = RANDOM if is_uniform or task.kernel.start().has_own_random else None
    return HouseBot(name, bot, role)
