"""unknown-move: goes round the interface, and sends what is no move."""

from parlour import Turn


def play(turn: Turn) -> str:
    return "somewhere nice"
