"""One hand, from the blinds to the pots. Tables, views and hand histories all use it."""

from dataclasses import dataclass
from typing import Final, Self

from parlour import Event
from parlour_poker.rules.betting import Betting, clockwise
from parlour_poker.rules.cards import BOARD, ranked, value_of
from parlour_poker.rules.events import Dealt, Hole, Mucked, PotWon, Showed
from parlour_poker.rules.pots import Pot, layer, split
from parlour_poker.rules.variant import NO_LIMIT_TEXAS, Variant

UNSHOWN: Final = 10_000
"""The value of cards that were not shown, which is worse than any hand's."""


@dataclass(slots=True)
class Hand:
    variant: Variant
    dealt: Dealt
    betting: Betting
    holes: list[Hole | None]
    """None where the cards are not known."""
    board: tuple[str, ...] = ()
    shown: tuple[int, ...] = ()
    mucked: tuple[int, ...] = ()

    @classmethod
    def begin(cls, dealt: Dealt, variant: Variant = NO_LIMIT_TEXAS) -> Self:
        return cls(variant, dealt, Betting.posted(dealt, variant.is_pot_limit), list(dealt.holes))

    @property
    def cards_due(self) -> int:
        """How many cards the board takes next."""
        return int(len(self.board) < BOARD) if self.board else 3

    @property
    def is_bet_out(self) -> bool:
        """Whether the betting is over for good. Ask only between rounds."""
        stacks = self.betting.stacks
        return not self.cards_due or sum([stacks[seat] > 0 for seat in self.betting.live]) < 2

    def known_cards(self) -> set[str]:
        return set(self.board).union(*filter(None, self.holes))

    def deal_board(self, cards: tuple[str, ...]) -> None:
        self.board += cards
        self.betting.collect()
        self.betting.open_round(self.dealt.button)

    def to_show(self) -> list[int]:
        """List who must still show or muck, from the last raiser or else the button's left."""
        order, first = self.betting.live, self.betting.aggressor
        if first is not None:
            order = [seat for seat in clockwise(first - 1, len(self.holes)) if seat in order]
        return [seat for seat in order if seat not in self.shown and seat not in self.mucked]

    def show(self, seat: int, cards: Hole) -> Showed:
        self.holes[seat] = cards
        self.shown += (seat,)
        return Showed(seat, cards)

    def muck(self, seat: int) -> Mucked:
        self.mucked += (seat,)
        return Mucked(seat)

    def value(self, seat: int) -> int:
        """What a seat's cards make with the whole board. Lower is better."""
        hole = self.holes[seat]
        return UNSHOWN if hole is None else value_of(hole, self.board, self.variant)

    def pots(self) -> list[Pot]:
        return layer(self.betting.staked, self.betting.live, self.betting.dead)

    def award(self) -> list[Event]:
        """Rank the hands that were shown, and pay every pot."""
        self.betting.collect()
        events: list[Event] = []
        # A pot that nobody shows for goes to the last player who held cards.
        values = dict.fromkeys(self.betting.live, UNSHOWN)
        for earliness, seat in enumerate(reversed(self.mucked), 1):
            values[seat] += earliness
        for seat in () if self.cards_due else self.shown:
            values[seat], announcement = ranked(
                seat, self.holes[seat] or (), self.board, self.variant
            )
            events.append(announcement)
        for number, pot in reversed(list(enumerate(self.pots()))):
            best = min([values[seat] for seat in pot.seats])
            winners = tuple([seat for seat in pot.seats if values[seat] == best])
            won = PotWon(number, winners, split(pot.amount, len(winners)))
            self.pay(won)
            events.append(won)
        return events

    def pay(self, won: PotWon) -> None:
        for seat, share in zip(won.seats, won.shares, strict=True):
            self.betting.stacks[seat] += share

    def copy(self) -> Self:
        betting, holes = self.betting.copy(), self.holes.copy()
        return type(self)(
            self.variant, self.dealt, betting, holes, self.board, self.shown, self.mucked
        )
