"""The rules that a player can break, by their stable codes."""

from typing import Final

from parlour import IllegalMove

RULES: Final = {
    "unknown-move": "A move is fold, check, call, or raise and a whole number of chips.",
    "nothing-to-call": "Fold or call only when you face a bet; else check.",
    "cannot-check": "Check only when you have matched the bet.",
    "raise-too-small": "Raise by at least the big blind and the last full raise, or go all in.",
    "not-enough-chips": "Bet only the chips that you have.",
    "betting-not-reopened": "Having acted, raise again only when you face a full raise.",
    "nobody-to-raise": "Raise only when another player has chips to answer with.",
}
POT_LIMIT_RULES: Final = RULES | {
    "raise-too-large": "Raise by at most the pot, as it stands after a call."
}


def broken(code: str, detail: str) -> IllegalMove:
    return IllegalMove(code, f"{POT_LIMIT_RULES[code]} {detail}".rstrip())
