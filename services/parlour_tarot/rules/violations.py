"""The rules that a player can break, by their stable codes."""

from typing import Final

from parlour import IllegalMove

RULES: Final = {
    "unknown-move": "Make the kind of move that you are asked for.",
    "unknown-card": "The cards are 1H to 10H, JH, CH, QH, KH, the same in C, D and S, 1T to 21T "
    "and EXC.",
    "bid-too-low": "Pass, or name a contract above all the earlier ones.",
    "slam-already-announced": "Only one player announces a slam.",
    "call-not-allowed": "Call a king; a queen only if you hold all four kings, and so on down "
    "to the jacks.",
    "card-not-held": "Use cards from your own hand, each of them once.",
    "discard-size": "Discard as many cards as the dog has.",
    "discard-king-or-oudler": "Kings and oudlers are never discarded.",
    "discard-trump": "Discard a trump only when nothing else is left to discard.",
    "handful-size": "A handful is exactly a simple, a double or a triple one.",
    "handful-not-trumps": "A handful is made of trumps.",
    "handful-excuse": "The Excuse joins a handful only if no trump stays hidden.",
    "handful-omits-discard": "Trumps that you had to discard are shown again in your handful.",
    "called-suit-led": "The first lead may not be in the called suit, except for the called card.",
    "must-follow-suit": "Follow suit if you can.",
    "must-trump": "Play a trump if trumps are led or you cannot follow suit.",
    "must-overtrump": "Beat the highest trump in the trick if you can, even a partner's.",
}


def broken(code: str, detail: str = "") -> IllegalMove:
    return IllegalMove(code, f"{RULES[code]} {detail}".rstrip())
