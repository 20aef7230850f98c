"""Runs the checks over a game's tables and seeds."""

import traceback
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, Final

from parlour.errors import ErrorCode, ParlourError
from parlour.game import Game
from parlour.registry import registered
from parlour.testing import _rules, _tables, _views
from parlour.testing._cases import Cases, cases_of, with_tables
from parlour.testing._trial import Failed, Trial

MAX_SEEDS: Final = 300
STEPS_FOR_A_TABLE: Final = 1000
"""A check tries more seeds until it has played this many steps, so short games get more seeds."""

_CHECKS: Final[dict[str, tuple[Callable[[Trial], None], int]]] = {
    # Each check has a least number of seeds, and may rely on the checks before it.
    "ending": (_rules.check_ending, 10),
    "chance": (_rules.check_chance, 1),
    "copy": (_rules.check_copy, 1),
    "legal-moves": (_rules.check_legal_moves, 3),
    "refusals": (_rules.check_refusals, 3),
    "records": (_tables.check_records, 10),
    "views": (_views.check_views, 1),
    "imagine": (_views.check_imagine, 1),
    "secrecy": (_views.check_secrecy, 8),
    "possible-deals": (_views.check_possible_deals, 1),
    "house-bots": (_tables.check_house_bots, 3),
    "ejection": (_tables.check_ejection, 1),
}
CHECKS: Final = {name: check.__doc__ or "" for name, (check, _) in _CHECKS.items()}
"""The name of each check, and what it demands."""


class GameFault(ParlourError):
    """A game has failed the check named `check`. `check_game` with this `seed` fails it again."""

    def __init__(self, check: str, seed: int, message: str) -> None:
        super().__init__(ErrorCode.BAD_GAME, message)
        self.check = check
        self.seed = seed

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.check, self.seed, self.message)


def check_game(
    game: Game[Any],
    cases: Cases | None = None,
    *,
    seed: int | None = None,
    checks: Iterable[str] = CHECKS,
) -> None:
    """Raise `GameFault` at the first fault. The game need not be installed.

    `cases` are by default those that it has registered. With `seed`, only that one is tried.
    """
    cases = cases_of(game) if cases is None else with_tables(game, cases)
    with registered(game):
        for name in checks:
            for table in cases.tables:
                steps = 0
                for number in range(MAX_SEEDS) if seed is None else [seed]:
                    steps += _run(name, game, cases, table, number)
                    if number + 1 >= _CHECKS[name][1] and steps >= STEPS_FOR_A_TABLE:
                        break


def _run(
    name: str, game: Game[Any], cases: Cases, table: tuple[int, Mapping[str, object]], seed: int
) -> int:
    players, options = table
    where = f"{players} players" + (f" and the options {dict(options)}" if options else "")
    try:
        players, checked = game.read_players(players), game.read_options(options)
        trial = Trial(game, cases, players, checked, Random(seed))
        _CHECKS[name][0](trial)
    except Failed as fault:
        raise GameFault(name, seed, f"{fault} (with {where})") from None
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        summary = f"{type(error).__name__} at {place.filename}, line {place.lineno}: {error}"
        raise GameFault(name, seed, f"{summary} (with {where})") from error
    return trial.steps
