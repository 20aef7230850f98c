"""What a seat knows of a table."""

from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Self

from parlour import Event, Moved
from parlour_poker.rules import events, text
from parlour_poker.rules.cards import shuffled
from parlour_poker.rules.hand import Hand
from parlour_poker.rules.options import HoldemOptions
from parlour_poker.rules.state import Table
from parlour_poker.rules.view_fields import STREETS, HoldemFields, Status


@dataclass(kw_only=True)
class HoldemView(HoldemFields):
    """A table of hold'em or Omaha. A finished hand stays on it until the next is dealt."""

    @classmethod
    def start(cls, players: int, options: HoldemOptions, seat: int | None) -> Self:
        view = cls(seat=seat, hands=options.hands, min_bet=options.big_blind)
        view.hole_size = options.variant.hole
        view._sit_at(Table.start(players, options))
        return view

    @property
    def hand(self) -> list[str]:
        """This seat's cards. In JSON they are `holes[seat]`."""
        return [] if self.seat is None else list(self.holes[self.seat] or ())

    def see(self, event: Event) -> None:
        if isinstance(event, events.Dealt):
            self._table.begin_hand(event)
            self._clear()
            self.number, self.button, self.min_bet = event.number, event.button, event.min_bet
            self.blinds = list(event.blinds)
        hand = self._table.hand
        if hand is None:
            return
        match event:
            case Moved(seat, move):
                hand.betting.follow(move)
                self._table.moves += 1
                self.last_moves[seat] = move
                self.history[-1].append(event)
            case events.BetReturned():
                hand.betting.return_uncalled()
            case events.BoardDealt(cards):
                hand.deal_board(cards)
                self.last_moves = [None] * len(self.stacks)
                self.history.append([])
            case events.Showed(seat, cards):
                hand.show(seat, cards)
            case events.Mucked(seat):
                hand.muck(seat)
            case events.Ranked(seat, cards, description):
                self.best_fives[seat], self.descriptions[seat] = cards, description
            case events.PotWon(_, seats, shares):
                hand.betting.collect()
                hand.pay(event)
                for seat, share in zip(seats, shares, strict=True):
                    self.winnings[seat] += share
        self._table.actor = hand.betting.actor
        if isinstance(event, events.HandEnded):
            self.scores = list(self._table.end_hand(hand).scores)
        self._read_off(hand, event)

    def narrate(self, event: Event) -> str:
        return text.narrate(self, event)

    def render(self) -> str:
        return text.render(self)

    def imagine(self, rng: Random) -> Table:
        table = self._table.copy()
        if hand := table.hand:
            known = hand.known_cards()
            deck = (card for card in shuffled(rng) if card not in known)
            for seat, stack in enumerate(hand.dealt.stacks):
                if stack and hand.holes[seat] is None:
                    hand.holes[seat] = tuple(islice(deck, hand.variant.hole))
        return table

    def _sit_at(self, table: Table) -> None:
        self._table = table
        """The table as this seat knows it. It is not a field, so it stays out of the JSON."""
        self.stacks, self.scores = list(table.stacks), list(table.totals)
        self._clear()

    def _clear(self) -> None:
        seats = len(self.stacks)
        self.blinds, self.bets, self.winnings = [0] * seats, [0] * seats, [0] * seats
        self.holes, self.last_moves = [None] * seats, [None] * seats
        self.descriptions, self.best_fives = [None] * seats, [None] * seats
        self.shown, self.statuses, self.history = [False] * seats, ["playing"] * seats, [[]]

    def _read_off(self, hand: Hand, event: Event) -> None:
        betting, seats = hand.betting, range(len(self.stacks))
        self.actor = self._table.actor
        self.to_call = betting.to_call if self.actor >= 0 else 0
        self.street, self.board = STREETS[len(hand.board)], list(hand.board)
        self.holes, self.shown = hand.holes.copy(), [seat in hand.shown for seat in seats]
        self.stacks, self.bets = betting.stacks.copy(), betting.bets.copy()
        self.pot = betting.pot - sum(self.winnings)
        if isinstance(event, events.PotWon):
            self.pots = hand.pots()[: event.pot]
        elif not isinstance(event, events.HandEnded):
            self.pots = hand.pots()
            self.statuses = [_status(hand, seat) for seat in seats]


def hand_in_play(view: HoldemView) -> Hand:
    """Return the view's own `Hand`. The house bots may read it, but must not change it."""
    assert view._table.hand is not None
    return view._table.hand


def _status(hand: Hand, seat: int) -> Status:
    if seat not in hand.betting.live:
        return "folded" if hand.dealt.stacks[seat] else "out"
    if seat in hand.mucked:
        return "mucked"
    return "playing" if hand.betting.stacks[seat] else "all-in"
