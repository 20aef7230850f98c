"""How many deals each way of cancelling luck saves. It is seeded, and times nothing.

Every seat has a bot of the same strength and a mind of its own: `heuristic`, which makes
`random`'s move one time in ten. Copies of one bot would play alike, and flatter the methods.
"""

import sys
from random import Random

import numpy as np

from parlour import find_game
from parlour._agent.python import PythonAgent
from parlour._embedded.table import referee_game
from parlour._house.bots import house_bots
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.standings.measure import Measure
from tests.support.tables import game_spec
from tests.unit.arena.building import terms

TABLES = 6
GAMES = {
    "dominoes": (4, {"deals": 1}, 400),
    "guillotine": (4, {}, 60),
    "tarot": (4, {"deals": 1}, 200),
    "carcassonne": (2, {}, 40),
    "holdem": (6, {"hands": 1}, 1000),
}


def results(name, players, options, deals):
    """By deal, table and seat."""
    bots, rng = house_bots(find_game(name)), Random(1)
    measure = Measure(terms(players, name, players, options=options))

    def play(turn):
        turn.rng = rng
        return bots["random" if rng.random() < 0.1 else "heuristic"](turn)

    def game(deal):
        agents = [PythonAgent(lambda _: play) for _ in range(players)]
        record = referee_game(game_spec(name, players, options, secret=str(deal)), agents)
        return measure.earned(Outcome.of(Fixture(deal, 0, tuple(range(players))), record))

    return np.array([[game(deal) for _ in range(TABLES)] for deal in range(deals)], dtype=float)


def savings(played):
    """For each method, the independent games that one of its games is worth."""
    seats, independent = np.arange(played.shape[2]), played.var()
    next_table = np.roll(played, 1, axis=1)
    others = (played.sum(axis=1, keepdims=True) - played) / (TABLES - 1)
    rotated = [
        np.roll(played, turn, axis=1)[:, seats, seats].mean(axis=1) for turn in range(TABLES)
    ]
    lead = np.concatenate([played - np.roll(played, step, axis=2) for step in seats[1:]], axis=2)
    swapped = (lead - np.roll(lead, 1, axis=1)) / 2
    return {
        "rotation": independent / np.var(rotated) / len(seats),
        "compare": lead.var() / swapped.var() / 2,
        "duplicate at 2 tables": independent / (played - next_table).var(),
        f"duplicate at {TABLES} tables": independent / (played - others).var(),
    }


def main(names=GAMES):
    for name in names:
        found = savings(results(name, *GAMES[name]))
        print(f"{name}: " + "; ".join(f"{key} {it:.1f} ×" for key, it in found.items()), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or GAMES)
