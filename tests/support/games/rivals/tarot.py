"""Simple Tarot bots in several styles, as in `tests/support/games/rivals/tarot.py?style=miser`."""

from parlour_tarot.bots.heuristic import heuristic
from parlour_tarot.rules.cards import KINGS, NUMBER, OUDLERS, POINTS, QUEENS, SUIT, TRUMPS


def play(turn, style="linear"):
    bid, card = STYLES[style]
    if turn.view.step == "bids":
        wanted = bid(turn.view.hand)
        return wanted if wanted in turn.moves else "pass"
    return card(turn) if turn.view.step == "tricks" else heuristic(turn)


def _count(hand):
    return sum(
        3 * (SUIT[it] == TRUMPS) + 8 * (it in OUDLERS) + 4 * (it in KINGS) + 2 * (it in QUEENS)
        for it in hand
    )


def _garde_from(least):
    return lambda hand: "garde" if _count(hand) >= least else "pass"


def _highest(turn):
    return max(turn.moves, key=lambda card: (SUIT[card] == TRUMPS, POINTS[card], NUMBER[card]))


def _cheapest(turn):
    return min(turn.moves, key=lambda card: (POINTS[card], NUMBER[card]))


STYLES = {
    "linear": (_garde_from(38), heuristic),  # bids only what pays
    "miser": (lambda _: "pass", heuristic),  # waits for the others to overbid
    "bully": (_garde_from(30), _highest),
    "hoarder": (_garde_from(42), _cheapest),
}
