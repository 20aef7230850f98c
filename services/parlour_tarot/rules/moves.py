"""A deal's moves as lines of text."""

from typing import Final

from parlour import Legal
from parlour_tarot.rules.bidding import bids_after, callable_cards
from parlour_tarot.rules.cards import NUMBER, cards_in, sort_cards
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.discard import discards
from parlour_tarot.rules.handfuls import handfuls
from parlour_tarot.rules.violations import broken

SLAM: Final = "slam"
NO_SLAM: Final = "no-slam"
NO_HANDFUL: Final = "no-handful"


def prompt(deal: Deal) -> str:
    """Say what the actor is asked for. The words never depend on the cards that it holds."""
    match deal.step:
        case "bids":
            return "a bid"
        case "declarations":
            return f"{SLAM} or {NO_SLAM}"
        case "call":
            return "a card to call"
        case "discard":
            return f"a discard of {deal.variant.dog_size} cards"
        case "handful":
            return f"a handful or {NO_HANDFUL}"
    return "a card" if deal.trick.cards else "a card to lead"


def legal_moves(deal: Deal) -> list[Legal]:
    hand, variant = deal.hands[deal.actor], deal.variant
    assert hand is not None
    match deal.step:
        case "handful":
            discarded = deal.discarded_trumps(deal.actor)
            return [NO_HANDFUL, *handfuls(hand, discarded, variant.handful_sizes)]
        case "bids":
            return [*bids_after(deal.contract)]
        case "declarations":
            return [NO_SLAM, SLAM] if deal.slam is None else [NO_SLAM]
        case "call":
            return [f"call {card}" for card in callable_cards(cards_in(hand))]
        case "discard":
            return [discards(hand, variant.dog_size)]
    return [*deal.playable]


def make_move(deal: Deal, move: str) -> str:
    """Make a move, and return it with its cards sorted, so that their order is no signal."""
    match deal.step, move.split(" "):
        case "tricks", _:
            deal.play(move)
        case "bids", _:
            deal.bid(move)
        case "declarations", ["slam" | "no-slam"]:
            deal.declare(move == SLAM)
        case "handful", ["no-handful"]:
            deal.show_handful(())
        case "call", ["call", card]:
            deal.call(*_cards([card]))
        case "discard", ["discard", *cards]:
            deal.discard(_cards(cards))
            return " ".join(("discard", *sort_cards(cards)))
        case "handful", ["handful", *cards] if cards:
            deal.show_handful(_cards(cards))
            return " ".join(("handful", *sort_cards(cards)))
        case _:
            raise broken("unknown-move", f"You are asked for {prompt(deal)}.")
    return move


def _cards(words: list[str]) -> list[str]:
    if not NUMBER.keys() >= set(words):
        raise broken("unknown-card")
    return words
