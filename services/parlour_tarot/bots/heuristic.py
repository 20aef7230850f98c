"""The `heuristic` house bot."""

from parlour import Pick, Turn
from parlour_tarot.bots.cardplay import choose_card
from parlour_tarot.bots.hand_strength import choose_bid, choose_call, choose_discard, choose_handful
from parlour_tarot.rules.cards import hand_of
from parlour_tarot.rules.moves import NO_HANDFUL, NO_SLAM
from parlour_tarot.rules.view import TarotView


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
