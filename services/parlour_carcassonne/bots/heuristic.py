"""The `heuristic` house bot. It plays the turn that leaves it furthest ahead."""

from typing import Final

from parlour import OVER, Turn
from parlour_carcassonne.rules.moves import read_placement
from parlour_carcassonne.rules.scoring import FOLLOWERS, majority, points
from parlour_carcassonne.rules.state import Carcassonne
from parlour_carcassonne.rules.tiles import DECK, FACES
from parlour_carcassonne.rules.view import CarcassonneView

RESERVE: Final = tuple(8 * (1 - 0.7**count) / 0.3 for count in range(FOLLOWERS + 1))
"""The worth of each number of followers in hand at the start. The last one is worth most."""


def heuristic(turn: Turn[CarcassonneView]) -> str:
    if len(turn.moves) == 1:
        return turn.moves[0]
    return _best_turn(turn.view.imagine(turn.rng))[1]


def _at_face_value(state: Carcassonne) -> list[float]:
    """Estimate the scores: those if the game ended now, plus a bonus for cities and followers."""
    to_come = len(state.deck) / len(DECK)
    worths = [
        total + RESERVE[supply] * to_come
        for total, supply in zip(state.totals, state.supplies, strict=True)
    ]
    for region in state.board.regions.values():
        if region.claims:
            growth = 0 if region.feature == "field" else 2 * to_come
            factor = 1.5 if region.feature == "city" else 1
            worth = points(state.board, region) * factor + growth
            for seat in majority(region.claims):
                worths[seat] += worth
    return worths


def _lead(state: Carcassonne, seat: int) -> float:
    """How far a seat is ahead of the average of its rivals."""
    worths = state.totals if state.actor == OVER else _at_face_value(state)
    rivals = [worth for other, worth in enumerate(worths) if other not in (seat, *state.withdrawn)]
    return worths[seat] - sum(rivals) / len(rivals)


def _best_turn(state: Carcassonne) -> tuple[float, str]:
    """Return the actor's best lead at the end of this turn, and the first move towards it."""
    outcomes = []
    for move in _distinct_moves(state):
        after = state.copy()
        after.play(move)
        lead = _best_turn(after)[0] if state.drawn else _lead(after, state.actor)
        outcomes.append((lead, move))
    return max(outcomes, key=lambda outcome: outcome[0])


def _distinct_moves(state: Carcassonne) -> list[str]:
    """List the legal moves, leaving out rotations that look the same as an earlier one."""
    if not state.drawn:
        return state.legal()
    looks = len({face.outline for face in FACES[state.drawn]})
    return [move for move in state.legal() if (read_placement(move) or 0) % 4 < looks]
