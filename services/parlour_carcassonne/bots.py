"""The `heuristic` house bot: the turn that leaves it furthest ahead, as the board stands."""

from collections.abc import Callable
from typing import Final, TypeAlias

from parlour import OVER, Turn
from parlour_carcassonne.moves import read_placement
from parlour_carcassonne.scoring import FOLLOWERS, majority, points
from parlour_carcassonne.state import Carcassonne
from parlour_carcassonne.tiles import DECK, FACES
from parlour_carcassonne.view import CarcassonneView

Appraisal: TypeAlias = Callable[[Carcassonne], list[float]]
"""What each seat may expect to end with."""

RESERVE: Final = tuple(8 * (1 - 0.7**count) / 0.3 for count in range(FOLLOWERS + 1))
"""What so many followers in hand are worth at the start. The last to go is the dearest."""


def heuristic(turn: Turn[CarcassonneView]) -> str:
    if len(turn.moves) == 1:
        return turn.moves[0]
    return ranked(turn.view.imagine(turn.rng), at_face_value)[0][1]


def at_face_value(state: Carcassonne) -> list[float]:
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


def lead(state: Carcassonne, seat: int, appraise: Appraisal) -> float:
    """How far a seat is ahead of the average of its rivals."""
    worths = state.totals if state.actor == OVER else appraise(state)
    rivals = [it for other, it in enumerate(worths) if other not in (seat, *state.withdrawn)]
    return worths[seat] - sum(rivals) / len(rivals)


def ranked(state: Carcassonne, appraise: Appraisal) -> list[tuple[float, str, Carcassonne]]:
    """The actor's moves, best first, each with its lead and state at the turn's best end."""
    outcomes = []
    for move in _distinct_moves(state):
        after = state.copy()
        after.play(move)
        if state.drawn:
            worth, _, after = ranked(after, appraise)[0]
        else:
            worth = lead(after, state.actor, appraise)
        outcomes.append((worth, move, after))
    return sorted(outcomes, key=lambda outcome: -outcome[0])


def _distinct_moves(state: Carcassonne) -> list[str]:
    """Without the rotations that only repeat an earlier one."""
    if not state.drawn:
        return state.legal()
    looks = len({face.outline for face in FACES[state.drawn]})
    return [move for move in state.legal() if (read_placement(move) or 0) % 4 < looks]
