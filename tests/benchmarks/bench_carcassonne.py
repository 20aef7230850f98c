"""Random playouts beside wingedsheep/carcassonne, and what the contracts cost.

PARLOUR_WINGEDSHEEP names a checkout of that engine.
"""

import os
import sys
import time
from collections import Counter
from contextlib import ExitStack
from random import Random
from statistics import median
from unittest.mock import patch

from parlour import play_out
from parlour_carcassonne import CARCASSONNE, Administrator, CompletedRegion, Graph, Player, Turn
from parlour_carcassonne.library.player_calls import PlayerCalls
from tests.benchmarks.measuring import rates, report

METHODS = [
    (cls, name, method)
    for cls in (Administrator, Turn, Graph, CompletedRegion, PlayerCalls)
    for name, method in vars(cls).items()
    if hasattr(method, "clauses")
]
GAMES = 100


class Dabbler(Player):
    """It does not think, so contracts are as large a part of its game as they can be."""

    def __init__(self, seed):
        self.rng = Random(seed)

    def take_turn(self, turn):
        turn.place_tile(self.rng.choice(turn.potential_locations_for_tile()))
        if location := self.rng.choice([None, *turn.potential_locations_for_followers()]):
            turn.place_follower(*location)


def refereed_game(seed):
    administrator = Administrator(seed=seed)
    administrator.register(Dabbler(seed))
    administrator.register(Dabbler(-seed))
    administrator.run_game()
    assert (administrator.record.aborted, administrator.record.ejections) == (None, [])


def checked_game(seed):
    """Its seconds, after a game in which the interpreter gets used to any patches."""
    refereed_game(seed)
    start = time.perf_counter()
    refereed_game(seed)
    return time.perf_counter() - start


def unchecked_game(seed):
    with ExitStack() as patches:
        for cls, name, method in METHODS:
            patches.enter_context(patch.object(cls, name, method.__wrapped__))
        patches.enter_context(
            patch("parlour_carcassonne.library.turn.ORDER.may_end", lambda _: True)
        )
        return checked_game(seed)


def literal_game(seed):
    """With the dear contracts as the specification words them."""

    def every_tile_inserts(graph, tiles):
        return all(tile in graph.insert_tile(tile) for tile in tiles)

    def is_listed(graph, tile):
        return tile in Graph.potential_locations_for_tile.__wrapped__(graph, tile.kind)

    with (
        patch.object(Graph, "_takes_all", every_tile_inserts),
        patch.object(Graph, "takes_tile", is_listed),
    ):
        return checked_game(seed)


def cost_of_each_contract():
    """By code, the checks and the seconds in one game, without the timer's own."""
    checks, seconds = Counter(), Counter()

    def timed(code, holds):
        def check(*arguments):
            start = time.perf_counter()
            verdict = holds(*arguments)
            seconds[code] += time.perf_counter() - start
            checks[code] += 1
            return verdict

        return check

    with ExitStack() as patches:
        for _, _, method in METHODS:
            for clause in method.clauses.before + method.clauses.after:
                patches.enter_context(
                    patch.object(clause, "holds", timed(clause.code, clause.holds))
                )
        for seed in range(GAMES):
            refereed_game(seed)
    timer = min(-time.perf_counter() + time.perf_counter() for _ in range(1000))
    return {code: (n / GAMES, (seconds[code] - n * timer) / GAMES) for code, n in checks.items()}


def wingedsheep(checkout):
    """A playout through the two calls that its game makes, since that class opens a window."""
    sys.path.append(checkout)
    from wingedsheep.carcassonne.carcassonne_game_state import CarcassonneGameState
    from wingedsheep.carcassonne.tile_sets.supplementary_rules import SupplementaryRule
    from wingedsheep.carcassonne.tile_sets.tile_sets import TileSet
    from wingedsheep.carcassonne.utils import points_collector
    from wingedsheep.carcassonne.utils.action_util import ActionUtil
    from wingedsheep.carcassonne.utils.state_updater import StateUpdater

    points_collector.int = lambda array: array.item()  # NumPy no longer converts an array of one
    points_collector.print = lambda *_: None
    rng = Random(0)

    def playout():
        state = CarcassonneGameState([TileSet.BASE], [SupplementaryRule.FARMERS], players=2)
        while not state.is_terminated():
            action = rng.choice(ActionUtil.get_possible_actions(state))
            state = StateUpdater.apply_action(state, action)
        return 1

    return playout


def playouts():
    rng, work = Random(0), "Carcassonne, random playouts"
    contestants = {"ours": lambda: bool(play_out(CARCASSONNE.new(2), rng))}
    if checkout := os.environ.get("PARLOUR_WINGEDSHEEP"):
        best = rates(contestants | {"theirs": wingedsheep(checkout)}, rounds=3)
        report(work, 60 * best["ours"], "wingedsheep", 60 * best["theirs"], 3000, "games a minute")
    else:
        print(
            f"{work}: {60 * rates(contestants)['ours']:,.0f} games a minute; NOT COMPARED, since "
            "PARLOUR_WINGEDSHEEP names no checkout of wingedsheep/carcassonne"
        )


def contracts():
    """Game by game, since a machine's speed drifts by more than the contracts cost."""
    games = [
        [play(seed) for play in (unchecked_game, checked_game, literal_game)]
        for seed in range(GAMES)
    ]
    added, literal = (median(game[it] / game[0] for game in games) - 1 for it in (1, 2))
    milliseconds = 1000 * median(game[1] for game in games)
    print(
        f"Carcassonne, a refereed game: {milliseconds:.1f} ms; contracts add "
        f"{added:.0%} against a limit of 25%: {'met' if added <= 0.25 else 'MISSED'}; "
        f"checked as the specification words them, they add {literal:.0%}"
    )
    costs = cost_of_each_contract()
    for code in sorted(costs, key=lambda code: -costs[code][1]):
        checks, seconds = costs[code]
        share = seconds / median(game[0] for game in games)
        print(f"  {code:30}{checks:6.0f} checks {1e6 * seconds:6.0f} µs a game {share:6.1%}")


def main():
    playouts()
    contracts()
