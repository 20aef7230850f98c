from parlour import Turn
from parlour_dominoes import GuillotineView


def play(turn: Turn[GuillotineView]) -> str:
    """Play the first legal card of the sorted hand, or else whatever is asked for."""
    cards = [card for card in turn.view.hand if card in turn.moves]
    return cards[0] if cards else turn.default
