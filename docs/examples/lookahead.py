from random import Random

from parlour import CHANCE, State, Turn, best_move, play_out
from parlour_dominoes import GuillotineView


def play(turn: Turn[GuillotineView]) -> str:
    def worth(state: State, rng: Random) -> float:
        play_out(state, rng, until=lambda state: state.actor == CHANCE)  # the next deal
        return -state.scores()[turn.seat]  # in Dominoes, points are bad

    return best_move(turn.view, turn.moves, worth, turn.rng, samples=20)
