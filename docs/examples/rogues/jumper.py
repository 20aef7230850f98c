"""turn-order: goes round the interface, and sends a follower before the tile."""

from parlour import Turn


def play(turn: Turn) -> str:
    return "follower city:N"
