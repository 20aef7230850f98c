"""Limits how long a searching bot thinks on a hall, which may be busy."""

import time
from collections.abc import Callable
from typing import Any, Final

from parlour import Bot, Turn, find_game
from parlour._house.bots import default_bot, find_house_bot, requested_house_bot, searcher
from parlour._parsing.parameters import parse_parameters
from parlour.kernel._appraisal import Searcher
from parlour.messages.games import YourTurn

CLOCK_SHARE: Final = 0.25
"""A bot waits for a core, and then thinks, for at most this fraction of its time left."""
PATIENCE_SECONDS: Final = 1.0
"""When one account has several turns open, they share this much thinking time."""
TRIAL: Final = 16
"""A first search gets the usual budget divided by this, to measure the machine's speed."""


def is_paced(first: YourTurn) -> bool:
    """Whether the bot may think less under load. Seeded and tournament games must not vary."""
    name, setup = (first.house_bot or "").partition("?")[0], first.setup
    is_casual = setup is not None and bool(setup.table) and not setup.chosen_deal
    return name == "search" and is_casual and searcher(find_game(first.game)) is not None


def time_to_think(time_left: float, turns: int) -> float:
    """Return the time left that a bot is told of, when its account has `turns` turns open."""
    return time_left if turns == 1 else min(time_left, PATIENCE_SECONDS / CLOCK_SHARE) / turns


def paced_bot(first: YourTurn, clock: Callable[[], float] = time.monotonic) -> Bot:
    game = find_game(first.game)
    bot, search = requested_house_bot(first), searcher(game)
    if not (search and is_paced(first)):
        return bot
    parameters = parse_parameters((first.house_bot or "").partition("?")[2])
    budget = next(iter(parameters.values()), search.budget)
    instant = find_house_bot(game, default_bot(game))
    return lambda turn: _move(turn, search, budget, clock) if turn.time_left > 0 else instant(turn)


def _move(turn: Turn[Any], search: Searcher, budget: int, clock: Callable[[], float]) -> str:
    started, trial = clock(), max(1, min(budget, search.budget // TRIAL))
    move, now = search(turn, budget=trial), clock()
    left = started + turn.time_left * CLOCK_SHARE - now
    affordable = min(budget, int(trial * left / max(now - started, 1e-6)))
    return search(turn, budget=affordable) if affordable > trial else move
