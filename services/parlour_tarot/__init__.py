"""French Tarot for three, four and five players, as a game and as a library."""

from parlour_tarot.game import TAROT
from parlour_tarot.view import TarotView

__all__ = ["TAROT", "TarotView"]
