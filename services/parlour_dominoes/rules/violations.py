"""The rules that a player can break, by their stable codes."""

from typing import Final

from parlour import IllegalMove

RULES: Final = {
    "unknown-move": "A move is a contract, a card or a pass, whichever is asked for.",
    "contract-used": "A dealer picks each contract once.",
    "card-not-held": "Play a card from your own hand.",
    "must-follow-suit": "Follow suit if you can.",
    "spinner-required": "The dealer opens Dominoes with a card, the spinner, and may not pass.",
    "spinner-not-down": "A suit opens with its card of the spinner's rank.",
    "not-adjacent": "A card goes one rank above or below a card of its suit on the table.",
    "must-play": "Pass only when you cannot play, or to end an Ace run.",
}


def broken(code: str, detail: str) -> IllegalMove:
    return IllegalMove(code, f"{RULES[code]} {detail}".rstrip())
