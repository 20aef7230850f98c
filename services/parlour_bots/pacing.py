"""How much a searching bot thinks on a hall, which may be loaded."""

import time
from collections.abc import Callable
from threading import Lock, Semaphore
from typing import Any, Final

from parlour._appraisal import Searcher
from parlour._house_bots import default_bot, find_house_bot, requested_house_bot, searcher
from parlour._parameters import parse_parameters
from parlour.messages.games import YourTurn
from parlour.registry import find_game
from parlour.turn import Bot, Turn

THINKERS: Final = 4
"""How many think at once. The others wait."""
CLOCK_SHARE: Final = 0.25
"""Of its time left, the most that a bot spends. The rest is for queues, and for being wrong."""
PATIENCE: Final = 1.0
"""The seconds that all who wait share among them."""
TRIAL: Final = 16
"""So small a part of the usual budget is spent first, to see how fast the machine is just now."""


class Pace:
    """Shared by the threads of all seats."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._thinkers = Semaphore(THINKERS)
        self._lock = Lock()
        self._waiting = 0

    def bot_for(self, first: YourTurn) -> Bot:
        """Seeded games must repeat, and a tournament's, which have no table, must be alike."""
        bot, game = requested_house_bot(first), find_game(first.game)
        name, _, parameters = (first.house_bot or "").partition("?")
        search, setup = searcher(game), first.setup
        if name != "search" or not search or not setup or setup.chosen_deal or not setup.table:
            return bot
        budget = next(iter(parse_parameters(parameters).values()), search.budget)
        instant = find_house_bot(game, default_bot(game))
        return lambda turn: self._move(turn, search, budget) or instant(turn)

    def _move(self, turn: Turn[Any], search: Searcher, budget: int) -> str | None:
        """None if there is no time to think at all."""
        seconds = turn.time_left * CLOCK_SHARE
        deadline = self._clock() + seconds
        if not self._wait(seconds):
            return None
        try:
            started, trial = self._clock(), max(1, min(budget, search.budget // TRIAL))
            move, now = search(turn, budget=trial), self._clock()
            left = deadline - now
            if waiting := self._waiting:
                left = min(left, PATIENCE) / (1 + waiting)
            affordable = min(budget, int(trial * left / max(now - started, 1e-6)))
            return search(turn, budget=affordable) if affordable > trial else move
        finally:
            self._thinkers.release()

    def _wait(self, seconds: float) -> bool:
        with self._lock:
            self._waiting += 1
        try:
            return self._thinkers.acquire(timeout=seconds)
        finally:
            with self._lock:
                self._waiting -= 1
