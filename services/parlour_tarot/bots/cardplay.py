"""Chooses a card as a club player would, from what one seat has seen."""

from bisect import bisect
from collections.abc import Sequence
from math import inf
from typing import Final

from parlour_tarot.rules.cards import (
    DECK,
    EXCUSE,
    NO_SUIT,
    NUMBER,
    PETIT,
    POINTS,
    RANK,
    SUIT,
    TRUMPS,
    hand_of,
)
from parlour_tarot.rules.tricks import Trick
from parlour_tarot.rules.view import TarotView

AVERAGE_CARD: Final = 1.1
PETIT_WORTH: Final = 12.0
"""The Petit is worth more than its card points, since an oudler also lowers the target."""


def choose_card(view: TarotView, cards: Sequence[str]) -> str:
    return max(cards, key=_Reading(view).merit)


class _Reading:
    """A seat's estimate of the table at its turn."""

    def __init__(self, view: TarotView) -> None:
        self.view, self.seat = view, view.actor
        self.hand = hand_of(view.hand)
        self.trick = Trick.led_by(view.trick.leader if view.trick else self.seat)
        for seat, card in enumerate(view.trick.cards if view.trick else (), self.trick.leader):
            self.trick.add(seat % view.players, card)
        to_come = range(1, view.players - len(self.trick.cards))
        self.later = [(self.seat + step) % view.players for step in to_come]
        self.attacks = self.seat in (view.taker, view.partner)
        self.chances = view.counter.chances()
        """For each unseen card, the chance that it is in each place."""
        for card in view.hand:
            del self.chances[card]
        self.unseen = hand_of(self.chances)
        self.friendships = [self._is_friend(seat) for seat in range(view.players)]
        self._known_lacks: dict[tuple[int, int, int], float] = {}

    def merit(self, card: str) -> float:
        """The points that the trick is expected to bring, less the worth of keeping the card."""
        if card == EXCUSE and len(self.view.hand) <= 2:
            return inf  # In the last trick it would be lost.
        trick = self.trick.copy()
        trick.add(self.seat, card)
        if trick.led == NO_SUIT:
            return -3.0
        stake = AVERAGE_CARD * len(self.later) + sum(
            PETIT_WORTH if each == PETIT else POINTS[each] for each in trick.cards if each != EXCUSE
        )
        merit = (2 * self._chance_of_winning(trick) - 1) * stake - self._worth_of_keeping(card)
        return merit if self.trick.cards else merit + self._worth_of_leading(card)

    def _lacks(self, seat: int, suit: int, above: int = -1) -> float:
        """Return the chance that a seat has no card of the suit numbered above `above`."""
        chance = self._known_lacks.get((seat, suit, above))
        if chance is None:
            chance = 1.0
            for card in self.unseen[suit]:
                if NUMBER[card] > above:
                    chance *= 1 - self.chances[card][seat]
            self._known_lacks[seat, suit, above] = chance
        return chance

    def _is_friend(self, seat: int) -> float:
        view = self.view
        if seat in (view.taker, view.partner):
            return self.attacks
        if seat == self.seat:
            return 1
        is_partner = self.chances[view.called][seat] if view.called in self.chances else 0
        return is_partner if self.attacks else 1 - is_partner

    def _chance_of_winning(self, trick: Trick) -> float:
        """Estimate the chance that this side wins the trick, once the later seats have played."""
        ours, led = self.friendships[trick.winner], trick.led
        for seat in self.later:
            must_trump = 1.0 if led == TRUMPS else self._lacks(seat, led)
            beats = must_trump * (1 - self._lacks(seat, TRUMPS, trick.best))
            if SUIT[DECK[trick.best]] != TRUMPS:
                beats += 1 - self._lacks(seat, led, trick.best)
            friend = self.friendships[seat]
            ours += beats * (0.7 * friend * (1 - ours) - (1 - friend) * ours)
        return ours

    def _worth_of_keeping(self, card: str) -> float:
        suit = SUIT[card]
        if card == EXCUSE:
            return 2.5
        if card == PETIT:
            return self._worth_of_keeping_petit()
        unseen = self.unseen[suit]
        higher = len(unseen) - bisect(unseen, NUMBER[card], key=NUMBER.__getitem__)
        if suit == TRUMPS:
            return 2 + RANK[card] / 10 + 4 / (1 + higher)
        is_trumped = any(
            self._lacks(seat, suit) > 0.5 > self._lacks(seat, TRUMPS)
            for seat, friend in enumerate(self.friendships)
            if friend < 0.5
        )
        prospect = -0.3 if is_trumped else -0.1 if higher > 1 else 0.2 if higher else 0.5
        return prospect * (POINTS[card] + 2 * (not higher)) + RANK[card] / 100

    def _worth_of_keeping_petit(self) -> float:
        """Value the Petit more if the hand has enough trumps to keep it for the last trick."""
        outlasts = len(self.hand[TRUMPS]) > len(self.unseen[TRUMPS]) * 0.6 + 1
        return 1.6 * PETIT_WORTH if outlasts else 0.4 * PETIT_WORTH

    def _worth_of_leading(self, card: str) -> float:
        """The attack draws trumps when long in them; both sides play their long suits."""
        suit = SUIT[card]
        if suit != TRUMPS:
            return 0.5 * len(self.hand[suit])
        is_long = len(self.hand[TRUMPS]) > len(self.unseen[TRUMPS]) * 0.6 > 0
        return 4.0 * (self.attacks and is_long)
