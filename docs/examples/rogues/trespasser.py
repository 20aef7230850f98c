"""tile-not-placeable: goes round the interface, and sends a square that is taken."""

from parlour import Turn


def play(turn: Turn) -> str:
    return "tile 0 0 0"
