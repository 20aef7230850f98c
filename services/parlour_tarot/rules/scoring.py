"""Turns the outcome of a deal into each player's score."""

from math import ceil
from typing import Final, Literal, TypeAlias

import msgspec

from parlour import ErrorCode, ParlourError, Score
from parlour_tarot.rules.bidding import CONTRACTS, MULTIPLIERS

Side: TypeAlias = Literal["attack", "defence"]

ALL_POINTS: Final = 91
TARGETS: Final = (56, 51, 41, 36)
"""The card points that the attack needs, by its number of oudlers."""
BASE: Final = 25
PETIT_AU_BOUT: Final = 10
HANDFULS: Final = {"simple": 20, "double": 30, "triple": 40}
SLAM: Final = 200
SIGNS: Final = {"attack": 1, "defence": -1, None: 0}

LARGEST_UNIT: Final = (
    (BASE + TARGETS[0] + PETIT_AU_BOUT) * MULTIPLIERS["garde-contre"]
    + HANDFULS["triple"]
    + HANDFULS["simple"]
    + 2 * SLAM
)
"""No defender pays more than this: 22 cards make no better handfuls, and one slam is announced."""


class Outcome(msgspec.Struct, frozen=True):
    """All that the score of a deal depends on."""

    contract: str
    points: float
    """The attack's card points."""
    oudlers: int
    """The number of oudlers that the attack has won."""
    handfuls: tuple[str, ...] = ()
    """`simple`, `double` or `triple` for each one shown, by either side."""
    petit_au_bout: Side | None = None
    slam_announced: Side | None = None
    slam_made: Side | None = None


class Bill(msgspec.Struct, frozen=True):
    """A score, itemised from the attack's side. The four items add up to `unit`."""

    target: int
    made: bool
    margin: int
    multiplier: int
    contract: int
    petit_au_bout: int
    handfuls: int
    slam: int
    unit: int
    """What each defender pays."""

    def shares(
        self, players: int, taker: int, partner: int | None = None, equal_split: bool = False
    ) -> tuple[Score, ...]:
        """The scores by seat, which add up to zero."""
        scores: list[Score] = [-self.unit] * players
        if partner is None:
            scores[taker] = self.unit * (players - 1)
        elif equal_split:
            paid = self.unit * (players - 2)
            scores[taker] = scores[partner] = paid / 2 if paid % 2 else paid // 2
        else:
            scores[taker], scores[partner] = self.unit * (players - 3), self.unit
        return tuple(scores)


def tally(outcome: Outcome) -> Bill:
    """Add up the score. Unlike `score`, this does not check that the outcome is possible."""
    target, multiplier = TARGETS[outcome.oudlers], MULTIPLIERS[outcome.contract]
    made = outcome.points >= target
    sign = 1 if made else -1
    margin = ceil(abs(outcome.points - target))  # A half point goes to the side that wins.
    items = (
        sign * (BASE + margin) * multiplier,
        SIGNS[outcome.petit_au_bout] * PETIT_AU_BOUT * multiplier,
        sign * sum(HANDFULS[size] for size in outcome.handfuls),
        _slam(outcome, "attack") - _slam(outcome, "defence"),
    )
    return Bill(target, made, margin, multiplier, *items, sum(items))


def _slam(outcome: Outcome, side: Side) -> int:
    announced = outcome.slam_announced == side
    if outcome.slam_made == side:
        return 2 * SLAM if announced else SLAM
    return -SLAM if announced else 0


def check_form(outcome: Outcome) -> None:
    if outcome.contract not in MULTIPLIERS:
        fault = f"a contract is one of {', '.join(CONTRACTS)}"
    elif not 0 <= outcome.points <= ALL_POINTS or outcome.points % 0.5:
        fault = f"card points go from 0 to {ALL_POINTS} in halves"
    elif outcome.oudlers not in range(len(TARGETS)):
        fault = "the attack has from 0 to 3 oudlers"
    elif not HANDFULS.keys() >= set(outcome.handfuls):
        fault = "a handful is simple, double or triple"
    elif not SIGNS.keys() >= {outcome.petit_au_bout, outcome.slam_announced, outcome.slam_made}:
        fault = "a side is attack or defence"
    else:
        return
    raise ParlourError(ErrorCode.BAD_OUTCOME, fault)
