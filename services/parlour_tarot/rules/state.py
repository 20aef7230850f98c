"""A series of deals: the dealing, the presets and the totals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import add
from typing import Final, Self

from parlour import CHANCE, OVER, Event, IllegalMove, Legal, Luck, Moved, Score, State
from parlour_tarot.rules.cards import sort_cards
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.events import (
    CallImposed,
    ContractTaken,
    DealScored,
    Dealt,
    DealVoided,
    DogShown,
    TrickWon,
)
from parlour_tarot.rules.moves import legal_moves, make_move, prompt
from parlour_tarot.rules.options import Presets, TarotOptions, read_presets
from parlour_tarot.rules.reckoning import reckon
from parlour_tarot.rules.variant import Variant, is_petit_sec
from parlour_tarot.rules.violations import broken

MAX_REDEALS: Final = 20
"""The most redeals in a row after everyone passes, so that bots which never bid still finish."""


@dataclass(slots=True)
class Series(State):
    variant: Variant
    deals: int
    redeal: bool
    presets: Presets
    totals: tuple[Score, ...]
    actor: int = CHANCE
    finished: int = 0
    shuffles: int = 0
    """The number of deals so far, void ones included. It picks the luck and the dealer."""
    redeals: int = 0
    deal: Deal | None = None

    @classmethod
    def start(cls, players: int, options: TarotOptions) -> Self:
        variant = options.variant(players)
        presets = read_presets(variant, options)
        return cls(variant, options.deals or players, options.redeal, presets, (0,) * players)

    @property
    def next_dealer(self) -> int:
        """The last seat deals first, so that seat 0 is the first to bid."""
        return (self.shuffles - 1) % self.variant.players

    def prompt(self) -> str:
        return "nothing" if self.deal is None else prompt(self.deal)

    def legal(self) -> Sequence[Legal]:
        deal = self.deal
        if deal is None:
            return []
        return deal.playable.copy() if deal.step == "tricks" else legal_moves(deal)

    def play(self, move: str) -> list[Event]:
        deal, seat = self.deal, self.actor
        if deal is None:
            raise broken("unknown-move", "Nobody is to move.")
        if deal.step != "tricks":
            was_bidding = deal.step == "bids"
            moved = Moved(seat, make_move(deal, move))
            return [moved, *self._advance(deal, was_bidding)]
        trick = deal.play(move)
        self.actor = deal.actor
        if trick is None:
            return [Moved(seat, move)]
        events: list[Event] = [Moved(seat, move), TrickWon(trick.winner)]
        if deal.actor == OVER:
            events.append(self._score(deal))
        return events

    def draw(self, luck: Luck) -> Dealt:
        *hands, dog = self._preset_packets() or self.variant.shuffle(luck(self.shuffles))
        return Dealt(self.next_dealer, tuple(hands), dog)

    def resolve(self, outcome: Event) -> list[Event]:
        dealer = self.next_dealer
        if self.actor != CHANCE or not isinstance(outcome, Dealt) or outcome.dealer != dealer:
            raise IllegalMove("bad-deal", f"a deal by seat {dealer} is not what is due")
        packets = [packet or () for packet in (*outcome.hands, outcome.dog)]
        self.variant.check_packets(packets)
        if (preset := self._preset_packets()) and preset != list(map(sort_cards, packets)):
            raise IllegalMove("bad-deal", "this is not the table's preset deal")
        self.shuffles += 1
        for seat, hand in enumerate(packets[:-1]):
            if is_petit_sec(hand):
                return [outcome, DealVoided("petit-sec", True, seat, sort_cards(hand))]
        self.deal = deal = Deal.begin(self.variant, self.next_dealer, packets)
        if self.presets.taker is not None:
            deal.impose(self.presets.taker)
        return [outcome, *self._advance(deal, was_bidding=True)]

    def scores(self) -> tuple[Score, ...]:
        return self.totals

    def copy(self) -> Self:
        return replace(self, deal=self.deal and self.deal.copy())

    def _preset_packets(self) -> list[tuple[str, ...]] | None:
        return None if self.shuffles else self.presets.packets

    def _advance(self, deal: Deal, was_bidding: bool) -> list[Event]:
        """Carry out the steps that need no decision, until a player has to decide something."""
        events: list[Event] = []
        if was_bidding and deal.step != "bids":
            if deal.taker is None or deal.contract is None:
                return [self._pass_out()]
            events.append(ContractTaken(deal.taker, deal.contract))
        if deal.step == "call" and self.presets.call:
            deal.call(self.presets.call)
            events.append(CallImposed(self.presets.call))
        if deal.step == "dog" and deal.dog:
            deal.show_dog(deal.dog)
            events.append(DogShown(deal.dog))
        self.actor = deal.actor
        return events

    def _pass_out(self) -> DealVoided:
        dealt_again = self.redeal and self.redeals < MAX_REDEALS
        self._end_deal(dealt_again)
        return DealVoided("all-passed", dealt_again)

    def _score(self, deal: Deal) -> DealScored:
        reckoning = reckon(deal)
        self.totals = tuple(map(add, self.totals, reckoning.points))
        self._end_deal(dealt_again=False)
        return DealScored(reckoning, self.totals)

    def _end_deal(self, dealt_again: bool) -> None:
        self.deal = None
        self.finished += not dealt_again
        self.redeals = self.redeals + 1 if dealt_again else 0
        self.actor = OVER if self.finished == self.deals else CHANCE
