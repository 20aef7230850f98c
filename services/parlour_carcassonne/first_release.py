"""The house bot `search-1`, whose play must never change. `heuristic-1` is `heuristic`.

It tries its most promising moves against sampled replies. So does `search` with no kernel.
"""

from functools import partial
from random import Random
from typing import Final, cast

from parlour import CHANCE, OVER, State, Turn, best_move
from parlour._appraisal import Estimate, including, sampled_estimates
from parlour_carcassonne.bots import at_face_value, lead, ranked
from parlour_carcassonne.prospects import by_prospects
from parlour_carcassonne.state import Carcassonne
from parlour_carcassonne.view import CarcassonneView

CANDIDATES: Final = 4
MARGIN: Final = 2.0
"""A move that looks so many points worse than the best is no candidate."""
SAMPLES: Final = 6
"""How many draws of the next player each candidate meets."""


def search(turn: Turn[CarcassonneView], *, budget: int = SAMPLES) -> str:
    if len(turn.moves) == 1:
        return turn.moves[0]
    return best_move(turn.view, _candidates(turn), partial(_worth, turn.seat), turn.rng, budget)


def appraise(turn: Turn[CarcassonneView], budget: int, include: str | None) -> list[Estimate]:
    moves = including(_candidates(turn), include)
    return sampled_estimates(
        turn.view, moves, lambda state, rng: _worth(turn.seat, state, rng) / 2, turn.rng, budget
    )


def _candidates(turn: Turn[CarcassonneView]) -> list[str]:
    best = ranked(turn.view.imagine(turn.rng), by_prospects)[:CANDIDATES]
    return [move for worth, move, _ in best if worth >= best[0][0] - MARGIN]


def _worth(seat: int, imagined: State, rng: Random) -> float:
    """The seat's lead after its turn, and again after the next player's, played as `heuristic`.

    So few samples are noisy, and the first figure steadies them.
    """
    state = cast("Carcassonne", imagined)
    if state.actor == seat:
        _, _, state = ranked(state, by_prospects)[0]
    before = lead(state, seat, by_prospects)
    while state.actor == CHANCE:
        state.resolve(state.draw(lambda _: rng))
    if state.actor != OVER:
        _, _, state = ranked(state, at_face_value)[0]
    return before + lead(state, seat, by_prospects)
