"""What a searching house bot thinks of its moves. `search` plays by it, and the coach advises."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, sqrt
from statistics import fmean, stdev
from typing import Any, Final, NamedTuple, TypeAlias

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.kernel._compiled import extension
from parlour.turn import Turn

HOW_TO_GET_KERNELS: Final = (
    "To get them, install a C compiler and Python's headers, and then install Parlour again."
)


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
    kernels: tuple[str, ...] = ()
    """The packages whose kernels it needs."""

    def require_kernels(self) -> None:
        """Refuse to go on without them, so that the name `search` always means the same bot."""
        if not all(map(extension, self.kernels)):
            raise ParlourError(
                ErrorCode.MISSING_PROGRAM,
                f"`search` and the coach need the fast kernels, which are missing. "
                f"{HOW_TO_GET_KERNELS}",
            )

    def __call__(self, turn: Turn[Any], *, budget: int | None = None) -> str:
        self.require_kernels()
        if len(turn.legal) == 1 and turn.moves:
            return turn.moves[0]
        return self.appraise(turn, budget or self.budget, None)[0].move


def including(moves: Sequence[str], move: str | None) -> list[str]:
    return [*moves] if move is None or move in moves else [*moves, move]


def ranked_estimates(worths: Mapping[str, list[float]]) -> list[Estimate]:
    """From what each move was worth in the same samples, the best first."""
    order = sorted(worths, key=lambda move: -fmean(worths[move]))
    return [Estimate(it, fmean(worths[it]), _error(worths[it], worths[order[0]])) for it in order]


def _error(worths: list[float], best: list[float]) -> float:
    if worths is best:
        return 0
    gaps = [one - other for one, other in zip(worths, best, strict=True)]
    return stdev(gaps) / sqrt(len(gaps)) if len(gaps) > 1 else inf
