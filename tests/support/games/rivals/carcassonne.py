"""Simple Carcassonne bots, as in `tests/support/games/rivals/carcassonne.py?style=farmer`."""

from functools import partial

from parlour_carcassonne.bots.heuristic import ranked
from parlour_carcassonne.rules.scoring import majority, points

STYLES = {
    "builder": {"city": 2, "cloister": 1.5, "road": 0.5, "field": 0.3, "follower": 2},
    "farmer": {"city": 1.3, "cloister": 1, "road": 0.8, "field": 1.8, "follower": 3},
    "sprinter": {"city": 0.7, "cloister": 0.6, "road": 0.7, "field": 0.5, "follower": 2.5},
}
"""What each makes of a point that is not yet scored, and of a follower in hand."""


def play(turn, style="builder"):
    return ranked(turn.view.imagine(turn.rng), partial(_worths, STYLES[style]))[0][1]


def _worths(taste, state):
    in_hand = taste["follower"] * (len(state.deck) > 8)
    worths = [total + in_hand * it for total, it in zip(state.totals, state.supplies, strict=True)]
    for region in state.board.regions.values():
        for seat in majority(region.claims) if region.claims else ():
            worths[seat] += taste[region.feature] * points(state.board, region)
    return worths
