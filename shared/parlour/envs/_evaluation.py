"""A batched policy against an opponent, on paired deals as in `parlour compare`."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import NDArray

from parlour._bots.spec import BotSpec
from parlour._house.bots import default_bot
from parlour.envs._games import Games
from parlour.envs._opponents import CallableOpponent, ProcessOpponent
from parlour.envs._plan import BatchedPolicy, Opponent, Plan, Player, read_player
from parlour.envs._task import Task, seeded, whole_number
from parlour.envs._turns import Policy, require_identity
from parlour.errors import ErrorCode, ParlourError

if TYPE_CHECKING:
    from parlour._statistics.comparison_text import Evaluation

DEALS: Final = range(1, 10_000_001)
ROWS: Final = 2048
"""The most games that are played at once on a kernel."""
PYTHON_ROWS: Final = 128


def evaluate(
    policy: Policy,
    game: str,
    opponent: Opponent | None = None,
    deals: int = 1000,
    seed: int | None = None,
    *,
    field: Opponent | None = None,
    players: int | None = None,
    threads: int = 1,
    identity: str | None = None,
    options: Mapping[str, object] | None = None,
    **more_options: object,
) -> Evaluation:
    """Measure a batched policy's lead over an opponent, as `parlour compare --deals` does.

    Each deal is played twice, with the two in each other's seats. The opponent is as in `gym`, and
    it fills the other seats too unless `field` is given. The result has the fields of
    `compare --json`, and prints as sentences. A game's own `deals` must go in `options`.
    Give the `encoding.identity` of the policy's training, and any other encoding is refused.
    """
    # SciPy is slow to import, and a bot that imports this package has no need of it.
    from parlour._statistics.comparison import PairedLeads
    from parlour._statistics.comparison_text import Evaluation
    from parlour._statistics.measure import GameMeasure

    task = Task.read(game, players, {**(options or {}), **more_options})
    require_identity(identity, task.encoding)
    deals, seed = (
        whole_number("deals", deals, DEALS),
        secrets.randbits(64) if seed is None else seed,
    )
    rng, opponent = seeded(seed), default_bot(task.game) if opponent is None else opponent
    field = opponent if field is None else field
    measure = GameMeasure(task.game, task.players, task.options)
    leads, sides = PairedLeads(measure, is_fixed=True), _read_sides(task, policy, opponent, field)
    hashes = _hashes({"b": opponent, "field": field})
    try:
        for pair in _paired_games(task, sides, deals, rng, threads):
            first, second = (measure.results(scores.tolist()) for scores in pair)
            for games in zip(first, second, strict=True):
                leads.add_deal(*games)
    finally:
        for side in sides:
            if isinstance(side, CallableOpponent | ProcessOpponent):
                side.close()
    result = leads.comparison(leads.provenance(seed, hashes))
    return Evaluation.of(result, _name(opponent), _name(field), task.encoding.identity)


def _read_sides(task: Task, policy: Policy, opponent: Opponent, field: Opponent) -> list[Player]:
    """Return the policy, its opponent, and then a player for each other seat."""
    if task.players < 2:
        raise ParlourError(ErrorCode.BAD_PLAYERS, "paired deals need at least two seats")
    sides = [read_player(task, policy, takes_any_bot=False)]
    sides.append(read_player(task, opponent, takes_any_bot=True))
    for _ in range(task.players - 2):
        is_shared = isinstance(sides[-1], BatchedPolicy) and (field is opponent or len(sides) > 2)
        sides.append(sides[-1] if is_shared else read_player(task, field, takes_any_bot=True))
    return sides


def _paired_games(
    task: Task, sides: Sequence[Player], deals: int, rng: Random, threads: int
) -> Iterator[list[NDArray[np.float64]]]:
    """Yield the scores of some deals, played both ways, with a column for each side.

    Each deal draws the two seats that are swapped. Deals with the same two share a batch.
    """
    pairs = list(combinations(range(task.players), 2))
    draws = np.random.default_rng(rng.getrandbits(64))
    counts = draws.multinomial(deals, [1 / len(pairs)] * len(pairs)).tolist()
    rows = PYTHON_ROWS if Plan(task, sides).missing_kernel() else ROWS
    if any(isinstance(side, CallableOpponent | ProcessOpponent) for side in sides):
        rows = 1
    for pair, count in zip(pairs, counts, strict=True):
        rest = [seat for seat in range(task.players) if seat not in pair]
        for first in range(0, count, rows):
            size, seed = min(rows, count - first), rng.getrandbits(64)
            orders = [*pair, *rest], [*pair[::-1], *rest]
            yield [_scores(task, sides, seats, size, seed, threads) for seats in orders]


def _scores(
    task: Task, sides: Sequence[Player], seats: list[int], size: int, seed: int, threads: int
) -> NDArray[np.float64]:
    players = [sides[seats.index(seat)] for seat in range(task.players)]
    games = Games(Plan(task, players, is_endless=False), size, threads)
    games.reset(seed)
    return games.arrays.rewards[:, seats].astype(np.float64) * task.reward_unit


def _hashes(bots: Mapping[str, Opponent]) -> dict[str, str]:
    named = {side: BotSpec.parse(bot) for side, bot in bots.items() if isinstance(bot, str)}
    return {side: digest for side, spec in named.items() if (digest := spec.digest())}


def _name(opponent: Opponent) -> str:
    return BotSpec.parse(opponent).label if isinstance(opponent, str) else "the opponent"
