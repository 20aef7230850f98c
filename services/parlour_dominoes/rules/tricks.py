"""A deal of one of the five trick contracts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from parlour import Event
from parlour_dominoes.rules.cards import HAND, PLAYERS, SUIT_NAMES, TRICK_ORDER, suit_of
from parlour_dominoes.rules.events import TrickWon
from parlour_dominoes.rules.scoring import STAKES, TRICK_CONTRACTS
from parlour_dominoes.rules.violations import broken


def winning_card(trick: Sequence[str]) -> str:
    """The highest card of the suit that was led. There are no trumps."""
    led = suit_of(trick[0])
    return max((card for card in trick if suit_of(card) == led), key=TRICK_ORDER.__getitem__)


@dataclass(slots=True)
class Tricks:
    contract: str
    hands: list[list[str]]
    actor: int
    points: list[int] = field(default_factory=lambda: [0] * PLAYERS)
    trick: list[str] = field(default_factory=list)

    @property
    def is_over(self) -> bool:
        stakes = STAKES[self.contract]
        return not self.trick and all(map(stakes.isdisjoint, self.hands))

    def prompt(self) -> str:
        return "a card" if self.trick else "a card to lead"

    def legal(self) -> list[str]:
        hand = self.hands[self.actor]
        if not self.trick:
            return hand.copy()
        led = suit_of(self.trick[0])
        return [card for card in hand if suit_of(card) == led] or hand.copy()

    def play(self, move: str) -> list[Event]:
        if move == "pass":
            raise broken("unknown-move", "There is no passing in a trick.")
        if move not in self.legal():
            raise broken("must-follow-suit", f"You hold {SUIT_NAMES[suit_of(self.trick[0])]}.")
        self.hands[self.actor].remove(move)
        self.trick.append(move)
        self.actor = (self.actor + 1) % PLAYERS
        if len(self.trick) < PLAYERS:
            return []
        winner = (self.actor + self.trick.index(winning_card(self.trick))) % PLAYERS
        number = HAND - len(self.hands[winner])
        points = TRICK_CONTRACTS[self.contract].trick_points(self.trick, number)
        self.points[winner] += points
        self.actor, self.trick = winner, []
        return [TrickWon(winner, points)]

    def copy(self) -> Self:
        hands = [hand.copy() for hand in self.hands]
        return replace(self, hands=hands, points=self.points.copy(), trick=self.trick.copy())
