"""Turns the evaluator's results into the protocol's messages, for the service and the command."""

import sys
from array import array

import msgspec

from parlour.messages.poker import BestHand, DescribedHand, EquityResult, Showdown, ShowdownResult
from parlour_poker.evaluator.cards import RANKS, Cards, card_name, parse_cards
from parlour_poker.evaluator.equity import Equity
from parlour_poker.evaluator.hands import best5, best_omaha, hand_description, hand_info


def value(cards: Cards) -> int:
    return best5(cards).value


def best_hand(cards: Cards) -> BestHand:
    best = best5(cards)
    return BestHand(best.value, [card_name(card) for card in best.cards])


def described_hand(cards: Cards) -> DescribedHand:
    info = hand_info(cards)
    return DescribedHand(
        value=info.value,
        group=info.group,
        ranks=[RANKS[rank] for rank in info.ranks],
        cards=[card_name(card) for card in info.cards],
        description=hand_description(info),
    )


def held_hand(hole: Cards, board: Cards, *, omaha: bool) -> DescribedHand:
    if omaha:
        return described_hand(best_omaha(hole, board).cards)
    return described_hand(parse_cards(hole) + parse_cards(board))


def showdown_result(showdown: Showdown) -> ShowdownResult:
    parse_cards([*showdown.hands, showdown.board])  # no two players hold one card
    hands = [held_hand(hand, showdown.board, omaha=showdown.omaha) for hand in showdown.hands]
    best = min(hand.value for hand in hands)
    return ShowdownResult([index for index, hand in enumerate(hands) if hand.value == best], hands)


def equity_result(equity: Equity) -> EquityResult:
    return msgspec.convert(equity._asdict(), EquityResult)


def little_endian(values: "array[int]") -> "array[int]":
    """Convert the values in place, to or from the byte order of the wire."""
    if sys.byteorder == "big":
        values.byteswap()
    return values
