"""The contracts by their stable codes, grouped by who must keep them."""

from typing import Final

from parlour import IllegalMove

RULES: Final = {
    "unknown-move": "A move is `tile X Y ROTATION`, `follower POSITION` or `pass`.",
    "turn-order": "A turn places one tile, and after it at most one follower.",
    "tile-not-placeable": "Place the drawn tile on an empty square where it matches all beside it.",
    "no-follower-left": "Place a follower only if you have one in supply.",
    "follower-not-placeable": "A follower goes on the tile just placed, in a region that has none.",
    "dead-turn": "Leave a turn alone once take_turn has returned.",
    "graph-unknown-tile": "Ask a graph only about an index from A to X.",
    "graph-tile-not-placeable": "Insert into a graph only a tile that it has a location for.",
    "graph-follower-not-placeable": "Put a follower on a graph only where it has a location.",
}
"""The contracts that a player must keep."""

PROMISES: Final = {
    "listed-tiles-fit": "Every location listed for a tile can be inserted.",
    "tile-inserted": "The new graph contains the inserted tile.",
    "listed-followers-fit": "Every location listed for followers can take any follower.",
    "position-taken": "A position that was given a follower can take no other.",
    "followers-removed": "A region has no followers once they are removed.",
    "score-of-a-region": "A score and its followers are those of a region that was just completed.",
    "announced-tile-fits": "A tile that a player is told of can be placed in the current graph.",
    "announced-follower-fits": "A follower that a player is told of can be placed where it is.",
    "quiet-during-turn": "A player is told of no placement while its take_turn is active.",
}
"""The contracts that the referee must keep."""

CONTRACTS: Final = {
    **RULES,
    **PROMISES,
    "administrator-order": "Register at least one player, and then run one game.",
}


def broken(code: str, detail: str) -> IllegalMove:
    return IllegalMove(code, f"{RULES[code]} {detail}".rstrip())
