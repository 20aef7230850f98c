"""The `random` house bot. It is not among `bots`, since a handed-in bot may use it."""

from typing import Final

from parlour import Turn
from parlour_tarot.rules.bidding import PASS, WITH_DOG
from parlour_tarot.rules.moves import NO_SLAM
from parlour_tarot.rules.view import TarotView

BIDDING_RATE: Final = 0.2


def cautious_random(turn: Turn[TarotView]) -> str:
    """Play at random, but bid rarely. Uniform choice would nearly always bid garde contre."""
    if turn.legal[0] == NO_SLAM:
        return NO_SLAM
    if turn.legal[0] == PASS:
        low = [bid for bid in turn.moves if bid in WITH_DOG]
        return low[0] if low and turn.rng.random() < BIDDING_RATE else PASS
    is_forced = len(turn.legal) == 1 and turn.legal[0] == turn.default
    return turn.default if is_forced else turn.random_move()  # a generator is slow to seed
