"""The kernels and the research kit. OpenSpiel is driven from Python, as its users drive it."""

import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pyspiel
from threadpoolctl import threadpool_limits

from parlour import envs, find_game, play_out, read_records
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
QUICK_SEARCH = "search?budget=1"
OPPONENTS = {
    **dict.fromkeys((*CARD_GAMES, "carcassonne"), ("random", QUICK_SEARCH)),
    "holdem": ("random",),
}
"""The house bots that each game's kernel plays. Poker's search is in Python."""
NETWORK = """
import numpy as np

from parlour import envs

rng = np.random.default_rng(1)
first, last = (rng.standard_normal(shape, np.float32) for shape in [({size}, 64), (64, {actions})])


def policy(observations, masks):
    return np.where(masks, np.maximum(observations @ first, 0) @ last, -np.inf).argmax(-1)


play = envs.as_bot(policy)
"""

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


def moves(name, opponents):
    """A call returns the moves of all seats, whoever made them."""
    batch = envs.Batch(name, SIZE, opponents=opponents, seed=1, **CARD_GAMES.get(name, {}))
    counted = batch._games.rows.moves

    def step():
        before = counted()
        for _ in range(10):
            batch.step(batch.sample())
        return counted() - before

    return step


def against_opponents():
    for name, opponents in OPPONENTS.items():
        best = measure({opponent: moves(name, opponent) for opponent in (None, *opponents)})
        for opponent in opponents:
            work = f"A batch of {SIZE} of {name} against {opponent}"
            report(work, best[opponent], "self-play", best[None], 0.334, "moves/s")


def parlour(folder, command):
    """Run a command, and return the seconds that it took."""
    start, program = time.perf_counter(), Path(sys.executable).with_name("parlour")
    subprocess.run([program, *command.split()], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def evaluation(folder):
    """`compare` is timed without its start, as the gap between a long run and a short one."""
    for name, deals in [("dominoes", 600), ("tarot", 300)]:
        encoding, names = envs.Batch(name, 1).encoding, {}
        source = NETWORK.format(size=encoding.size, actions=len(encoding.actions))
        (folder / "network.py").write_text(source)
        exec(source, names)
        for opponent in OPPONENTS[name]:
            command = f"compare network.py {opponent} --field {opponent} --game {name} --seed 1"
            command += " --option deals=1 --workers 1 --deals"
            short, long = (parlour(folder, f"{command} {size}") for size in (10, 10 + deals))
            run = partial(envs.evaluate, names["policy"], name, opponent, 5000, 1)
            with threadpool_limits(1):
                best = measure({"ours": lambda run=run: run(options={"deals": 1}).deals})
            work = f"Evaluating a network at {name} against {opponent}"
            report(work, best["ours"], "compare", deals / (long - short), 20, "deals/s")


def datasets(folder):
    for name, games in [("dominoes", 100), ("tarot", 60), ("holdem", 50), ("carcassonne", 100)]:
        file, bots = folder / f"{name}.jsonl", " --bot random" * find_game(name).default_players
        parlour(folder, f"play {name}{bots} --games {games} --seed 1 --record {file.name}")
        count = sum(record.moves for record in read_records(file))
        best = measure({"ours": lambda file=file, count=count: envs.dataset(file) and count})
        work = f"A dataset from a file of {name}"
        report(work, best["ours"], "the target", 100_000, 1, "moves/s")


def copy_and_step(copy, step, action):
    def work():
        for _ in range(1000):
            step(copy(), action)
        return 1000

    return work


def states():
    peers = {
        "tarot": ("tarok", {"players": 4, "rng_seed": 1}),
        "holdem": ("universal_poker", SIX_SEATS),
    }
    for name, (peer, parameters) in peers.items():
        ours, theirs = (
            envs.state(name, seed=1),
            pyspiel.load_game(peer, parameters).new_initial_state(),
        )
        while theirs.is_chance_node():
            theirs.apply_action(theirs.legal_actions()[0])
        best = measure(
            {
                "ours": copy_and_step(ours.copy, type(ours).step, ours.legal()[0]),
                "theirs": copy_and_step(
                    theirs.clone, type(theirs).apply_action, theirs.legal_actions()[0]
                ),
            }
        )
        work = f"Copying and stepping a state of {name}"
        report(work, best["ours"], f"OpenSpiel {peer}", best["theirs"], 2, "copies/s")


def main():
    card_games()
    holdem()
    carcassonne()
    two_threads()
    against_opponents()
    with TemporaryDirectory() as folder:
        evaluation(Path(folder))
        datasets(Path(folder))
    states()
