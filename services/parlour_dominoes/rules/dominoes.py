"""A deal of Dominoes."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Final, Self

from parlour import Event
from parlour_dominoes.rules.cards import DECK, NATURAL_ORDER, PLAYERS, SUIT_NAMES, rank_of, suit_of
from parlour_dominoes.rules.events import WentOut
from parlour_dominoes.rules.scoring import GOING_OUT
from parlour_dominoes.rules.violations import broken

NEIGHBOURS: Final = {
    card: frozenset(
        other
        for other in DECK
        if suit_of(other) == suit_of(card) and abs(NATURAL_ORDER[other] - NATURAL_ORDER[card]) == 1
    )
    for card in DECK
}


def fits(card: str, spinner: str | None, table: Collection[str]) -> bool:
    return spinner is None or rank_of(card) == spinner or not NEIGHBOURS[card].isdisjoint(table)


def starts_run(card: str, spinner: str | None) -> bool:
    """An ace lets its player carry on, unless aces are the spinner."""
    return rank_of(card) == "A" and spinner != "A"


@dataclass(slots=True)
class Dominoes:
    hands: list[list[str]]
    actor: int
    points: list[int] = field(default_factory=lambda: [0] * PLAYERS)
    spinner: str | None = None
    table: set[str] = field(default_factory=set)
    in_run: bool = False
    ace_run: bool = True

    @property
    def is_over(self) -> bool:
        return self.hands.count([]) == len(GOING_OUT)

    def prompt(self) -> str:
        return "the spinner" if self.spinner is None else "a card or a pass"

    def legal(self) -> list[str]:
        cards = [card for card in self.hands[self.actor] if fits(card, self.spinner, self.table)]
        return [*cards, "pass"] if self.in_run or not cards else cards

    def play(self, move: str) -> list[Event]:
        if move not in self.legal():
            raise self._refusal(move)
        if move == "pass":
            self._end_turn()
            return []
        seat = self.actor
        self.hands[seat].remove(move)
        self.table.add(move)
        self.spinner = self.spinner or rank_of(move)
        if self.hands[seat]:
            self.in_run = self.in_run or (self.ace_run and starts_run(move, self.spinner))
            if not self.in_run:
                self._end_turn()
            return []
        self.points[seat] = GOING_OUT[self.hands.count([]) - 1]
        self._end_turn()
        return [WentOut(seat, self.points[seat])]

    def copy(self) -> Self:
        hands = [hand.copy() for hand in self.hands]
        return replace(self, hands=hands, points=self.points.copy(), table=self.table.copy())

    def _end_turn(self) -> None:
        self.in_run = False
        self.actor = (self.actor + 1) % PLAYERS
        while not self.hands[self.actor]:
            self.actor = (self.actor + 1) % PLAYERS

    def _refusal(self, move: str) -> Exception:
        if self.spinner is None:
            return broken("spinner-required", "")
        if move == "pass":
            return broken("must-play", f"You can play {' or '.join(self.legal())}.")
        suit = suit_of(move)
        if self.spinner + suit not in self.table:
            return broken(
                "spinner-not-down",
                f"{move} must wait until {self.spinner}{suit} has opened {SUIT_NAMES[suit]}.",
            )
        return broken("not-adjacent", f"{move} is next to none.")
