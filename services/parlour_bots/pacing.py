"""How much a searching bot thinks on a hall, which may be loaded."""

import time
from collections.abc import Callable
from typing import Any, Final

from parlour._house.bots import default_bot, find_house_bot, requested_house_bot, searcher
from parlour._parsing.parameters import parse_parameters
from parlour.kernel._appraisal import Searcher
from parlour.messages.games import YourTurn
from parlour.registry import find_game
from parlour.turn import Bot, Turn

CLOCK_SHARE: Final = 0.25
"""Of its time left, the most that a bot waits, and then spends. The rest is for being wrong."""
PATIENCE_SECONDS: Final = 1.0
"""Several turns of one account share so much thinking among them."""
TRIAL: Final = 16
"""So small a part of the usual budget is spent first, to see how fast the machine is just now."""


def is_paced(first: YourTurn) -> bool:
    """Seeded games must repeat, and a tournament's, which have no table, must be alike."""
    name, setup = (first.house_bot or "").partition("?")[0], first.setup
    is_casual = setup is not None and bool(setup.table) and not setup.chosen_deal
    return name == "search" and is_casual and searcher(find_game(first.game)) is not None


def time_to_think(time_left: float, turns: int) -> float:
    """The time left that a bot is told of, when its account has so many turns open."""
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
