"""What a seat knows of a series."""

from dataclasses import dataclass
from random import Random

from parlour import CHANCE, OVER, Event, Moved, deal_out
from parlour_dominoes.rules import text
from parlour_dominoes.rules.cards import (
    DECK,
    HAND,
    NATURAL_ORDER,
    PLAYERS,
    SUITS,
    rank_of,
    sort_hand,
    suit_of,
)
from parlour_dominoes.rules.dominoes import Dominoes, fits, starts_run
from parlour_dominoes.rules.events import DealScored, Dealt, TrickWon, WentOut
from parlour_dominoes.rules.state import Series
from parlour_dominoes.rules.tricks import Tricks
from parlour_dominoes.rules.view_fields import GuillotineFields, lists_by_seat


@dataclass(kw_only=True)
class GuillotineView(GuillotineFields):
    """A series of Guillotine, or of Dominoes alone. Lists of four are by seat."""

    def __post_init__(self) -> None:
        self._moves: list[Moved] = []
        """The moves of this deal. They are not a field, so they stay out of the JSON."""

    @property
    def hand(self) -> list[str]:
        """This seat's cards. In JSON they are `hands[seat]`."""
        return [] if self.seat is None else self.hands[self.seat] or []

    def see(self, event: Event) -> None:
        if isinstance(event, Moved):
            self._moves.append(event)
        match event:
            case Dealt():
                self._see_deal(event)
            case Moved(seat, move) if self.contract is None:
                self.used[seat].append(move)
                self._set_contract(move)
            case Moved(seat, move) if self.contract == "dominoes":
                self._see_domino(seat, move)
            case Moved(seat, move):
                self._see_trick_card(seat, move)
            case TrickWon(seat, points):
                self.points[seat] += points
                self.actor, self.last_trick, self.trick = seat, self.trick, []
            case WentOut(seat, points):
                self.points[seat] += points
            case DealScored(_, scores):
                self.scores = list(scores)
                self.actor = OVER if self.deal == self.deals else CHANCE

    def narrate(self, event: Event) -> str:
        return text.narrate(self, event)

    def render(self) -> str:
        return text.render(self)

    def imagine(self, rng: Random) -> Series:
        series = Series(
            self.deals,
            self.dominoes_only,
            self.ace_run,
            actor=self.actor,
            finished=self.deal - (self.actor >= 0),
            totals=tuple(self.scores),
            used=tuple(map(tuple, self.used)),
        )
        if self.actor < 0:
            return series
        hands, points = self._imagine_hands(rng), self.points.copy()
        if self.contract is None:
            series.dealt = hands
        elif self.contract == "dominoes":
            table = set(self.played)
            series.deal = Dominoes(
                hands, self.actor, points, self.spinner, table, self.in_run, self.ace_run
            )
        else:
            series.deal = Tricks(self.contract, hands, self.actor, points, self.trick.copy())
        return series

    def _imagine_hands(self, rng: Random) -> list[list[str]]:
        seen = {*self.played, *(card for hand in self.hands for card in hand or ())}
        guessed = deal_out(
            (card for card in DECK if card not in seen),
            [
                size if hand is None else 0
                for size, hand in zip(self.hand_sizes, self.hands, strict=True)
            ],
            lambda seat, card: card not in self.lacks[seat],
            rng,
        )
        return [
            sort_hand(known or guess, self.contract)
            for known, guess in zip(self.hands, guessed, strict=True)
        ]

    def _see_deal(self, dealt: Dealt) -> None:
        self.deal += 1
        self.dealer = self.actor = dealt.dealer
        self.hands = [None if hand is None else list(hand) for hand in dealt.hands]
        self.hand_sizes, self.points = [HAND] * PLAYERS, [0] * PLAYERS
        self.played, self.trick, self.last_trick, self.lacks = [], [], [], lists_by_seat()
        self.spinner, self.in_run, self._moves = None, False, []
        self._set_contract("dominoes" if self.dominoes_only else None)

    def _set_contract(self, contract: str | None) -> None:
        self.contract = contract
        self.hands = [None if hand is None else sort_hand(hand, contract) for hand in self.hands]
        self.columns = {suit: [] for suit in SUITS} if contract == "dominoes" else {}

    def _see_trick_card(self, seat: int, card: str) -> None:
        if self.trick and suit_of(card) != (led := suit_of(self.trick[0])):
            self._note_lack(seat, [other for other in DECK if suit_of(other) == led])
        self._take_from_hand(seat, card)
        self.trick.append(card)
        self.actor = (seat + 1) % PLAYERS

    def _see_domino(self, seat: int, move: str) -> None:
        if move == "pass":
            if not self.in_run:
                self._note_lack(seat, [c for c in DECK if fits(c, self.spinner, self.played)])
            self.in_run = False
        else:
            self._take_from_hand(seat, move)
            self.spinner = self.spinner or rank_of(move)
            suit = suit_of(move)
            self.columns[suit] = sort_hand([*self.columns[suit], move], "dominoes")
            carries_on = self.in_run or (self.ace_run and starts_run(move, self.spinner))
            self.in_run = carries_on and self.hand_sizes[seat] > 0
        if not self.in_run:
            following = ((seat + step) % PLAYERS for step in range(1, PLAYERS))
            self.actor = next(other for other in following if self.hand_sizes[other])

    def _take_from_hand(self, seat: int, card: str) -> None:
        self.played.append(card)
        self.hand_sizes[seat] -= 1
        if hand := self.hands[seat]:
            hand.remove(card)

    def _note_lack(self, seat: int, cards: list[str]) -> None:
        lacks = self.lacks[seat]
        lacks += [card for card in cards if card not in lacks and card not in self.played]


def moves_of_deal(view: GuillotineView) -> list[Moved]:
    """Return the view's own list of moves. This package may read it, but must not change it."""
    return view._moves


def played_by_seat(view: GuillotineView) -> list[list[str]]:
    played = lists_by_seat()
    for moved in view._moves:
        if moved.move in NATURAL_ORDER:
            played[moved.seat].append(moved.move)
    return played
