"""One trick: what may be played to it, who wins it, and what a card gives away."""

from dataclasses import dataclass
from typing import Self

from parlour import IllegalMove
from parlour_tarot.rules.cards import (
    DECK,
    NO_SUIT,
    NUMBER,
    PETIT,
    RANK,
    SUIT,
    SUIT_LETTERS,
    SUIT_NAMES,
    TRUMPS,
    Hand,
    cards_in,
)
from parlour_tarot.rules.violations import broken


@dataclass(frozen=True, slots=True)
class Revelation:
    """What playing a card tells everyone about the rest of that hand."""

    lead_suit: str | None
    """The suit that was led (`H`, `C`, `D`, `S` or `T`), or None if none had been."""
    max_trump: int | None
    """The highest trump that was in the trick."""
    cannot_follow: bool = False
    cannot_overtrump: bool = False
    has_no_trump: bool = False


@dataclass(slots=True)
class Trick:
    leader: int
    cards: list[str]
    winner: int
    """The seat that is winning so far."""
    led: int = NO_SUIT
    """The suit of the first card other than the Excuse."""
    best: int = -1
    """The number of the winning card. Trumps are numbered above every suit."""

    @classmethod
    def led_by(cls, seat: int) -> Self:
        return cls(seat, [], seat)

    def add(self, seat: int, card: str) -> None:
        self.cards.append(card)
        suit = SUIT[card]
        if self.led == NO_SUIT:
            if suit != NO_SUIT:
                self.led, self.best, self.winner = suit, NUMBER[card], seat
        elif (suit == self.led or suit == TRUMPS) and NUMBER[card] > self.best:
            self.best, self.winner = NUMBER[card], seat

    def playable(self, hand: Hand) -> list[str]:
        led = self.led
        if led == NO_SUIT:
            return cards_in(hand)
        if led != TRUMPS and hand[led]:
            return hand[led] + hand[NO_SUIT]
        if trumps := hand[TRUMPS]:
            best = self.best
            if NUMBER[trumps[0]] < best < NUMBER[trumps[-1]]:
                trumps = [card for card in trumps if NUMBER[card] > best]
            return trumps + hand[NO_SUIT]
        return cards_in(hand)

    def refusal(self, hand: Hand, card: str) -> IllegalMove:
        """Return the error that says why a card of the hand may not be played."""
        if self.led != TRUMPS and hand[self.led]:
            return broken("must-follow-suit", f"You hold {SUIT_NAMES[self.led]}.")
        if SUIT[card] != TRUMPS:
            return broken("must-trump", "You hold trumps.")
        return broken("must-overtrump", f"You can beat {DECK[self.best]}.")

    def reveals(self, card: str) -> Revelation:
        """What it would show to play a card now. The Excuse shows nothing."""
        suit, led = SUIT[card], self.led
        lead_suit = None if led == NO_SUIT else SUIT_LETTERS[led]
        max_trump = RANK[DECK[self.best]] if self.best >= NUMBER[PETIT] else None
        if NO_SUIT in (suit, led) or suit == led != TRUMPS:
            return Revelation(lead_suit, max_trump)
        return Revelation(
            lead_suit,
            max_trump,
            cannot_follow=suit != led,
            cannot_overtrump=max_trump is not None and NUMBER[card] < self.best,
            has_no_trump=suit != TRUMPS,
        )

    def plays(self, players: int) -> list[tuple[int, str]]:
        """List each card as a pair of the seat that played it and the card."""
        return [(seat % players, card) for seat, card in enumerate(self.cards, self.leader)]

    def player_of(self, card: str, players: int) -> int:
        return (self.leader + self.cards.index(card)) % players

    def copy(self) -> "Trick":
        return Trick(self.leader, self.cards.copy(), self.winner, self.led, self.best)
