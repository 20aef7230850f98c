"""The `random` and `heuristic` house bots."""

from typing import Final

from parlour import Pick, Turn
from parlour_tarot.bots.cardplay import choose_card
from parlour_tarot.bots.hand_strength import choose_bid, choose_call, choose_discard, choose_handful
from parlour_tarot.rules.bidding import PASS, WITH_DOG
from parlour_tarot.rules.cards import hand_of
from parlour_tarot.rules.moves import NO_HANDFUL, NO_SLAM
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


def heuristic(turn: Turn[TarotView]) -> str:
    moves, picks = turn.moves, [offer for offer in turn.legal if isinstance(offer, Pick)]
    if len(moves) == 1 and not picks:
        return moves[0]
    view = turn.view
    hand = hand_of(view.hand)
    match view.step:
        case "bids":
            return choose_bid(hand, moves, view.players, view.with_call)
        case "declarations":
            return NO_SLAM
        case "call":
            return "call " + choose_call(hand, [move.removeprefix("call ") for move in moves])
        case "discard":
            return picks[0].move(choose_discard(hand, picks[0]))
        case "handful":
            # The bonus goes to the side that wins, which is the attack more often than not.
            is_attacking = view.seat in (view.taker, view.partner)
            return picks[-1].move(choose_handful(picks[-1])) if is_attacking else NO_HANDFUL
    return choose_card(view, moves)
