"""A searching house bot's estimates of its moves, which `search` and the coach both use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf, sqrt
from statistics import fmean, stdev
from typing import Any, Final, NamedTuple

from parlour.errors import ErrorCode, ParlourError
from parlour.kernel._compiled import extension
from parlour.turn import Turn

HOW_TO_GET_KERNELS: Final = (
    "To get them, install a C compiler and Python's headers, and then install Parlour again."
)


class Estimate(NamedTuple):
    """What a search thinks that one move is worth."""

    move: str
    value: float
    """The worth in the game's points. More is always better, and only differences matter."""
    error: float
    """The standard error of its difference from the first move listed, or infinity if unknown."""


@dataclass(frozen=True)
class Searcher:
    """A house bot that estimates its moves. As a game's `search`, it also gives the coach."""

    appraise: Callable[[Turn[Any], int, str | None], list[Estimate]]
    """Takes a turn, a budget, and a legal move to include or None. Lists the moves that it tried,
    starting with the one to play. It may use only the turn, and `turn.rng` for randomness."""
    budget: int
    """The usual amount of work for a move. It is a count, not a time, so seeded games repeat."""
    kernels: tuple[str, ...] = ()
    """The packages whose C extensions it needs."""

    def require_kernels(self) -> None:
        """Raise `ParlourError` if one is missing, so that `search` always means the same bot."""
        if not all(map(extension, self.kernels)):
            fault = "`search` and the coach need the fast kernels, which are missing."
            raise ParlourError(ErrorCode.MISSING_PROGRAM, f"{fault} {HOW_TO_GET_KERNELS}")

    def __call__(self, turn: Turn[Any], *, budget: int | None = None) -> str:
        self.require_kernels()
        if len(turn.legal) == 1 and turn.moves:
            return turn.moves[0]
        return self.appraise(turn, budget or self.budget, None)[0].move


def ranked_estimates(worths: Mapping[str, list[float]]) -> list[Estimate]:
    """List the moves best first, given what each was worth in the same series of samples."""
    order = sorted(worths, key=lambda move: -fmean(worths[move]))
    best = worths[order[0]]
    return [Estimate(move, fmean(worths[move]), _error(worths[move], best)) for move in order]


def _error(worths: list[float], best: list[float]) -> float:
    if worths is best:
        return 0
    gaps = [one - other for one, other in zip(worths, best, strict=True)]
    return stdev(gaps) / sqrt(len(gaps)) if len(gaps) > 1 else inf
