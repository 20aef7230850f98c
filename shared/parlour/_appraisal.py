"""What a searching house bot thinks of its moves. `search` plays by it, and the coach advises."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple, TypeAlias

from parlour.game import State, View
from parlour.turn import Turn


class Estimate(NamedTuple):
    move: str
    value: float
    """In the game's points. More is better in every game, and only differences mean anything."""
    error: float
    """The standard error of its difference from the first of its list. Infinite if unknown."""


Appraise: TypeAlias = Callable[[Turn[Any], int, str | None], list[Estimate]]
"""Given a turn, a budget and perhaps a legal move to include as it is spelled, lists the moves that
it tried, with the one to play first. It reads only the turn, and its luck is the turn's `rng`."""


@dataclass(frozen=True)
class Searcher:
    """A house bot that plays by an appraisal."""

    appraise: Appraise
    budget: int
    """The usual one.

    It is a count, so that seeded games repeat, and time is about in proportion.
    """

    def __call__(self, turn: Turn[Any], *, budget: int | None = None) -> str:
        if len(turn.legal) == 1 and turn.moves:
            return turn.moves[0]
        return self.appraise(turn, budget or self.budget, None)[0].move


def including(moves: Sequence[str], move: str | None) -> list[str]:
    return [*moves] if move is None or move in moves else [*moves, move]


def unjudged(choice: str, include: str | None) -> list[Estimate]:
    """For a move that is chosen by a rule, with no estimate."""
    return [Estimate(it, 0, 0 if it == choice else inf) for it in including([choice], include)]


def sampled_estimates(
    view: View,
    moves: Sequence[str],
    worth: Callable[[State, Random], float],
    rng: Random,
    samples: int,
) -> list[Estimate]:
    """As `best_move` judges the moves, the best first."""
    worths: dict[str, list[float]] = {move: [] for move in moves}
    for _ in range(max(1, samples)):
        imagined, seed = view.imagine(rng), rng.getrandbits(32)
        for move, found in worths.items():
            state = imagined.copy()
            state.play(move)
            found.append(worth(state, Random(seed)))
    return ranked_estimates(worths)


def ranked_estimates(worths: Mapping[str, list[float]]) -> list[Estimate]:
    """From what each move was worth in the same samples, the best first."""
    order = sorted(worths, key=lambda move: -fmean(worths[move]))
    return [Estimate(it, fmean(worths[it]), _error(worths[it], worths[order[0]])) for it in order]


def _error(worths: list[float], best: list[float]) -> float:
    if worths is best:
        return 0
    gaps = [one - other for one, other in zip(worths, best, strict=True)]
    return stdev(gaps) / sqrt(len(gaps)) if len(gaps) > 1 else inf
