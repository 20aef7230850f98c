"""Random playouts through `State`, beside OpenSpiel's Slovenian Tarok driven from Python."""

from functools import partial
from random import Random

import pyspiel

from parlour import Moved, play_out
from parlour_tarot import TAROT
from tests.benchmarks.measuring import rates, report


def our_deal(start, rng):
    return sum(type(event) is Moved for event in play_out(start.copy(), rng))


def their_deal(game, rng):
    """The same loop as `play_out`. Dealing is one action of chance, and is not counted."""
    state, moves = game.new_initial_state(), 0
    state.apply_action(state.legal_actions()[0])
    while not state.is_terminal():
        legal = state.legal_actions()
        state.apply_action(legal[int(rng.random() * len(legal))])
        moves += 1
    return moves


def main():
    for players in (3, 4):
        tarok = pyspiel.load_game("tarok", {"players": players, "rng_seed": 1})
        best = rates(
            {
                "ours": partial(our_deal, TAROT.new(players, deals=1), Random(1)),
                "theirs": partial(their_deal, tarok, Random(1)),
            }
        )
        work = f"Random playouts, {players} players"
        report(work, best["ours"], "OpenSpiel tarok", best["theirs"], 0.5, "moves/s")
