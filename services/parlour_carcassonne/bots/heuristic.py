"""The `heuristic` house bot: the turn that leaves it furthest ahead, as the board stands."""

from typing import Final

from parlour import OVER, Turn
from parlour_carcassonne.rules.moves import read_placement
from parlour_carcassonne.rules.scoring import FOLLOWERS, majority, points
from parlour_carcassonne.rules.state import Carcassonne
from parlour_carcassonne.rules.tiles import DECK, FACES
from parlour_carcassonne.rules.view import CarcassonneView

RESERVE: Final = tuple(8 * (1 - 0.7**count) / 0.3 for count in range(FOLLOWERS + 1))
"""What so many followers in hand are worth at the start. The last to go is the dearest."""


def heuristic(turn: Turn[CarcassonneView]) -> str:
    if len(turn.moves) == 1:
        return turn.moves[0]
    return _best_turn(turn.view.imagine(turn.rng))[1]


def _at_face_value(state: Carcassonne) -> list[float]:
    """The scores if the game ended now, with something for cities to come and for followers."""
    to_come = len(state.deck) / len(DECK)
    worths = [
        total + RESERVE[supply] * to_come
        for total, supply in zip(state.totals, state.supplies, strict=True)
    ]
    for region in state.board.regions.values():
        if region.claims:
            growth = 0 if region.feature == "field" else 2 * to_come
            worth = points(state.board, region) * (1 + 0.5 * (region.feature == "city")) + growth
            for seat in majority(region.claims):
                worths[seat] += worth
    return worths


def _lead(state: Carcassonne, seat: int) -> float:
    """How far a seat is ahead of the average of its rivals."""
    worths = state.totals if state.actor == OVER else _at_face_value(state)
    rivals = [it for other, it in enumerate(worths) if other not in (seat, *state.withdrawn)]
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
    """Without the rotations that only repeat an earlier one."""
    if not state.drawn:
        return state.legal()
    looks = len({face.outline for face in FACES[state.drawn]})
    return [move for move in state.legal() if (read_placement(move) or 0) % 4 < looks]
