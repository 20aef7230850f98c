"""One game on its kernel, for a search of the caller's own."""

import secrets
from hashlib import blake2b
from random import Random
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from parlour.encoding import Encoding
from parlour.envs._actions import read_action
from parlour.envs._saved_games import SavedGames
from parlour.envs._task import MAX_EMPTY_GAMES, Task, encoding_of, seeded, whole_number
from parlour.errors import ErrorCode, ParlourError
from parlour.game import OVER, Game, Options, View
from parlour.kernel import Compiled, KernelState
from parlour.kernel._appraisal import HOW_TO_GET_KERNELS
from parlour.registry import find_game, game_names
from parlour.turn import Turn

PLAYOUTS: Final = range(1, 1_000_001)
SEEDS: Final = range(2**64)
_allocate: Final = object.__new__


class Position:
    """A game with all its hidden cards, from `state` or `state_of`. It changes in place.

    Chance is drawn as soon as it is due, from the position's seed. So a copy meets the same cards
    to come, until it is redealt. It can be pickled.
    """

    __slots__ = ("_luck", "_state", "_task", "_turn")

    def __init__(self, task: Task, state: KernelState, turn: int, luck: int) -> None:
        self._task, self._state, self._turn, self._luck = task, state, turn, luck

    def __getstate__(self) -> tuple[Task, SavedGames, int, int]:
        return self._task, SavedGames.of(self._state), self._turn, self._luck

    def __setstate__(self, fields: tuple[Task, SavedGames, int, int]) -> None:
        self._task, saved, self._turn, self._luck = fields
        self._state = saved.state_for(self._task.kernel)

    @property
    def encoding(self) -> Encoding[Any]:
        """The game's `Encoding`, which names the actions and the fields."""
        return self._task.encoding

    @property
    def actor(self) -> int:
        """The seat to move, or `OVER`."""
        actor = self._state.actor
        return actor if actor < 0 else (actor + self._turn) % self._task.players

    def copy(self) -> "Position":
        """An independent copy."""
        twin = _allocate(Position)  # a search copies so often that `__init__` is too slow
        twin._task, twin._turn, twin._luck = self._task, self._turn, self._luck
        twin._state = self._state.copy()
        return twin

    def legal(self) -> list[int]:
        """The legal actions, in rising order."""
        return self._state.legal()

    def step(self, action: int) -> None:
        """Take an action. An illegal one raises `ParlourError`, and changes nothing."""
        try:
            self._state.step_and_deal(action, self._luck)
        except (TypeError, ValueError):
            read_action(self.encoding, action, self._state.legal())
            raise

    def returns(self) -> list[float]:
        """Each seat's score so far, as a reward: more is better."""
        return self._task.rewards(self._state.scores(), self._turn)

    def observe(self, seat: int) -> NDArray[np.float32]:
        """What the seat knows, as in training."""
        observation = np.empty(self._task.encoding.size, np.float32)
        self._state.observe(self._own_seat(seat), observation)
        return observation

    def key(self, seat: int) -> bytes:
        """A key for the seat's information set: its observation, and the order of this deal's play.

        No redeal for that seat changes it.
        """
        key = blake2b(self.observe(seat).data, digest_size=16)
        key.update(self._state.history().to_bytes(8) + bytes([seat]))
        return key.digest()

    def redeal(self, seat: int, seed: int | None = None) -> None:
        """Draw afresh all that the seat cannot see, the cards to come included.

        Every deal that agrees with what the seat has seen is equally likely.
        """
        seat, luck = self._own_seat(seat), _read_seed(seed)
        if self._state.actor != OVER:
            self._state.redeal(seat, luck)
        self._luck = luck

    def playouts(self, count: int, seed: int | None = None, seat: int | None = None) -> list[float]:
        """Each seat's mean return over `count` games that go on from here with random actions.

        Each game has its own cards to come. If `seat` is given, each is first redealt for it.
        """
        count, luck = whole_number("count", count, PLAYOUTS), _read_seed(seed)
        guesser = None if seat is None else self._own_seat(seat)
        if self._state.actor == OVER:
            return self.returns()
        _, totals = self._state.playouts(count, luck, guesser)
        return self._task.rewards([total / count for total in totals], self._turn)

    def _own_seat(self, seat: int) -> int:
        players = self._task.players
        return (whole_number("seat", seat, range(players)) - self._turn) % players


def _read_seed(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else whole_number("seed", seed, SEEDS)


def state(
    game: str, players: int | None = None, *, seed: int | None = None, **options: object
) -> Position:
    """A new game, at its first move. `options` are the game's, its encoding's, and `dealer`."""
    task, rng = _with_kernel(Task.read(game, players, options)), seeded(seed)
    for _ in range(MAX_EMPTY_GAMES):
        turn, luck = rng.choice(task.turns), rng.getrandbits(64)
        start = task.turned(turn).kernel.start()
        start.deal(luck)
        if start.actor != OVER:
            return Position(task, start, turn, luck)
    raise task.has_no_moves()


def state_of(view: View | Turn[Any], seed: int | None = None, **settings: object) -> Position:
    """A game that agrees with a view or a turn, with the hidden cards drawn at random.

    Without a seed, a turn draws them from its `rng`. `settings` are the encoding's.
    """
    rng = view.rng if seed is None and isinstance(view, Turn) else seeded(seed)
    if isinstance(view, Turn):
        game, players, options, view = find_game(view.game), view.players, view.options, view.view
    else:
        game, players, options = _table_of(view)
    encoding = encoding_of(game, players, options, settings)
    return position_in(_with_kernel(Task(game, players, options, encoding, settings)), view, rng)


def position_in(task: Task, view: View, rng: Random) -> Position:
    loaded, luck = task.kernel.load(view, rng), rng.getrandbits(64)
    loaded.deal(luck)
    return Position(task, loaded, 0, luck)


def _table_of(view: View) -> tuple[Game[Any], int, Options]:
    for game in map(find_game, game_names()):
        if isinstance(game.encoding, type) and issubclass(game.encoding, Compiled):
            table = game.encoding.table_of(view)
            if table and type(table[1]) is game.options:
                return game, *table
    message = f"no game's kernel knows a {type(view).__name__}; give a bot's turn, or its view"
    raise ParlourError(ErrorCode.UNKNOWN_GAME, message)


def _with_kernel(task: Task) -> Task:
    if reason := task.missing_kernel():
        remedy = f" {HOW_TO_GET_KERNELS}" if isinstance(task.encoding, Compiled) else ""
        message = f"a state of {task.game.name} needs the fast kernels, but {reason}.{remedy}"
        raise ParlourError(ErrorCode.MISSING_PROGRAM, message)
    return task
