"""Looking ahead from what one seat knows."""

from collections.abc import Callable, Sequence
from random import Random

from parlour.game import State, View


def best_move(
    view: View,
    moves: Sequence[str],
    worth: Callable[[State, Random], float],
    rng: Random,
    samples: int,
) -> str:
    """The move whose `worth` is highest over `samples` states imagined from the view.

    `worth` is given the state after the move, which it may play on, and says how good that is for
    the view's seat. Every move meets the same states and the same luck, so that little sampling
    tells them apart. A tie goes to the earlier move.
    """
    if len(moves) == 1:
        return moves[0]
    totals = dict.fromkeys(moves, 0.0)
    luck = Random()
    for _ in range(samples):
        imagined, seed = view.imagine(rng), rng.getrandbits(32)
        for move in totals:
            state = imagined.copy()
            state.play(move)
            luck.seed(seed)
            totals[move] += worth(state, luck)
    return max(totals, key=totals.__getitem__)
