"""The messages of the poker evaluator. A request is a batch, and its reply keeps the order."""

from typing import Annotated, Final, TypeAlias

import msgspec

from parlour.messages import Reply, Request

POKER: Final = "poker"
"""The routing key."""
MAX_HANDS: Final = 1000
MAX_PACKED_HANDS: Final = 100_000
MAX_SPOTS: Final = 100

CardText: TypeAlias = Annotated[str, msgspec.Meta(max_length=256)]
Hands: TypeAlias = Annotated[list[CardText], msgspec.Meta(max_length=MAX_HANDS)]


class BestHand(msgspec.Struct):
    """A value from 1, the royal flush, to 7,462, and five cards in display order."""

    value: int
    cards: list[str]


class DescribedHand(msgspec.Struct):
    """A best hand, with its group from 1 to 9 and the ranks that decide within the group."""

    value: int
    group: int
    ranks: list[str]
    cards: list[str]
    description: str


class Showdown(msgspec.Struct, omit_defaults=True):
    """Each player makes the best five of their own cards and the board.

    If `omaha` is true, those are exactly two of their own and three of the board.
    """

    hands: Annotated[list[CardText], msgspec.Meta(min_length=2, max_length=9)]
    board: CardText = ""
    omaha: bool = False


class ShowdownResult(msgspec.Struct):
    """The indices of the hands that share the pot, and what every hand makes."""

    winners: list[int]
    hands: list[DescribedHand]


class EquitySpot(msgspec.Struct, omit_defaults=True):
    """For each player, two cards or a range; or in Omaha four cards, five, or `random`."""

    hands: Annotated[list[str], msgspec.Meta(min_length=2, max_length=9)]
    board: CardText = ""
    dead: CardText = ""


class EquityResult(msgspec.Struct):
    """By player: the share of the pot, how often it is won or split, and the standard error."""

    equity: list[float]
    win: list[float]
    tie: list[float]
    error: list[float]
    exact: bool
    samples: int


class EvaluateHands(Request, kw_only=True):
    """Ask for the value of each hand of five cards or more."""

    hands: Hands


class EvaluatePacked(Request, kw_only=True):
    """Ask for the values of hands of `size` cards, each card a byte: 4 × rank + suit."""

    cards: bytes
    size: Annotated[int, msgspec.Meta(ge=5, le=7)] = 7


class FindBestHands(Request, kw_only=True):
    """Ask for the best five cards of each hand."""

    hands: Hands


class DescribeHands(Request, kw_only=True):
    """Ask what each hand is."""

    hands: Hands


class JudgeShowdowns(Request, kw_only=True):
    """Ask who wins."""

    showdowns: Annotated[list[Showdown], msgspec.Meta(max_length=MAX_HANDS)]


class CalculateEquity(Request, kw_only=True):
    """Ask for shares of the pot: exact where that is quick, unless `exact` says which."""

    spots: Annotated[list[EquitySpot], msgspec.Meta(max_length=MAX_SPOTS)]
    exact: bool | None = None
    samples: Annotated[int, msgspec.Meta(ge=1, le=10**8)] = 1_000_000
    seed: int = 0


class HandsEvaluated(Reply, kw_only=True):
    """The lower value wins."""

    values: list[int]


class PackedEvaluated(Reply, kw_only=True):
    """Two bytes for each value, the low one first."""

    values: bytes


class BestHandsFound(Reply, kw_only=True):
    """The best five cards of each hand."""

    hands: list[BestHand]


class HandsDescribed(Reply, kw_only=True):
    """What each hand is."""

    hands: list[DescribedHand]


class ShowdownsJudged(Reply, kw_only=True):
    """A result for each showdown."""

    results: list[ShowdownResult]


class EquityCalculated(Reply, kw_only=True):
    """A result for each spot."""

    results: list[EquityResult]


PokerCommand: TypeAlias = (
    EvaluateHands
    | EvaluatePacked
    | FindBestHands
    | DescribeHands
    | JudgeShowdowns
    | CalculateEquity
)
PokerNotice: TypeAlias = (
    HandsEvaluated
    | PackedEvaluated
    | BestHandsFound
    | HandsDescribed
    | ShowdownsJudged
    | EquityCalculated
)
