"""The kernels and batches. OpenSpiel is driven from Python, as its users drive it."""

from functools import partial
from itertools import count
from random import Random

import pyspiel

from parlour import envs, find_game, play_out
from tests.benchmarks.bench_tarot import their_deal
from tests.benchmarks.measuring import rates, report

CARD_GAMES = {"tarot": {"deals": 1}, "guillotine": {}, "dominoes": {"deals": 1}}
SIZE, THREADED_SIZE = 512, 4096
SIX_SEATS = {
    "betting": "nolimit",
    "bettingAbstraction": "fcpa",
    "numPlayers": 6,
    "numRounds": 4,
    "blind": "1 2 0 0 0 0",
    "firstPlayer": "3 1 1 1",
    "numSuits": 4,
    "numRanks": 13,
    "numHoleCards": 2,
    "numBoardCards": "0 3 1 1",
    "stack": "200 200 200 200 200 200",
}
"""Its actions are fold, call, a bet of the pot and all in, as ours are with `raise_sizes=[1]`."""

measure = partial(rates, seconds=0.5, rounds=5)


def playouts(name, games, settings=None, **options):
    """Whole games inside the kernel, with their dealing. A call returns their moves."""
    game, seeds = find_game(name), count()
    encoding = game.encoding(game.default_players, game.read_options(options), **settings or {})
    start = encoding.start()
    return lambda: start.playouts(games, next(seeds))[0]


def steps(name, size, threads=1, **options):
    batch = envs.Batch(name, size, seed=1, threads=threads, **options)

    def step():
        batch.step(batch.sample())
        return size

    return step


def their_hand(game, rng):
    """A card is an action of chance, and is not counted."""
    state, moves = game.new_initial_state(), 0
    while not state.is_terminal():
        moves += not state.is_chance_node()
        legal = state.legal_actions()
        state.apply_action(legal[int(rng.random() * len(legal))])
    return moves


def card_games():
    tarok = pyspiel.load_game("tarok", {"players": 4, "rng_seed": 1})
    contestants = {"tarok": partial(their_deal, tarok, Random(1))}
    for name, options in CARD_GAMES.items():
        contestants[name, "playouts"] = playouts(name, 200, **options)
        contestants[name, "batch"] = steps(name, SIZE, **options)
    best, peer = measure(contestants), "OpenSpiel tarok from Python"
    for name in CARD_GAMES:
        report(f"Playouts of {name}", best[name, "playouts"], peer, best["tarok"], 20, "moves/s")
    for name in CARD_GAMES:
        work = f"A batch of {SIZE} of {name}"
        report(work, best[name, "batch"], f"{peer}, bare", best["tarok"], 3, "steps/s")


def holdem():
    theirs = partial(their_hand, pyspiel.load_game("universal_poker", SIX_SEATS), Random(1))
    ours = playouts("holdem", 2000, {"raise_sizes": [1]}, hands=1)
    best, peer = measure({"ours": ours, "theirs": theirs}), "OpenSpiel universal_poker from Python"
    report("Playouts of hold'em for six", best["ours"], peer, best["theirs"], 15, "moves/s")


def carcassonne():
    start, rng, ours = find_game("carcassonne").new(), Random(1), playouts("carcassonne", 100)
    best = measure(
        {"ours": lambda: 100 * bool(ours()), "python": lambda: bool(play_out(start.copy(), rng))}
    )
    work = "Games of Carcassonne with farmers"
    report(work, best["ours"], "the Python rules", best["python"], 20, "games/s")


def two_threads():
    for name in (*CARD_GAMES, "holdem", "carcassonne"):
        best = measure({threads: steps(name, THREADED_SIZE, threads) for threads in (1, 2)})
        work = f"A batch of {THREADED_SIZE:,} of {name} on two threads"
        report(work, best[2], "one thread", best[1], 1.7, "steps/s")


def main():
    card_games()
    holdem()
    carcassonne()
    two_threads()
