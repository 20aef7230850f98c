"""Turns states and events into the numbers that src/rules.c reads."""

from collections.abc import Sequence
from random import Random
from typing import Final

from msgspec.structs import replace

from parlour import Event, Moved, View
from parlour.kernel import Compiled, KernelState
from parlour_poker.kernel.encoding import PLAIN_MOVES, HoldemEncoding, amount_of
from parlour_poker.rules.cards import numbered
from parlour_poker.rules.events import BoardDealt, Dealt
from parlour_poker.rules.options import HoldemOptions
from parlour_poker.rules.state import MAX_MOVES, Table
from parlour_poker.rules.variant import POT_LIMIT_OMAHA
from parlour_poker.rules.view import HoldemView

NEW_CARDS: Final = (slice(0, 3), slice(3, 4), slice(4, 5))
"""The part of the board that comes with each street after the first."""


class CompiledHoldem(HoldemEncoding, Compiled[HoldemView]):
    package = "parlour_poker.kernel"

    def start(self) -> KernelState:
        return self.new_state(self._between_hands(Table.start(self._players, self._options)))

    def load(self, view: HoldemView, rng: Random) -> KernelState:
        table, events = view.imagine(rng), list[Event]()
        if hand := table.hand:
            table.moves -= sum(map(len, view.history))
            events += replace(hand.dealt, holes=tuple(hand.holes)), *view.history[0]
            for cards, moves in zip(NEW_CARDS, view.history[1:], strict=False):
                events += BoardDealt(hand.board[cards]), *moves
        return self.new_state(self._between_hands(table), events)

    def follow(self, state: KernelState, event: Event) -> None:
        if isinstance(event, Moved) and event.move in PLAIN_MOVES:
            state.step(PLAIN_MOVES.index(event.move))
        elif isinstance(event, Moved):
            state.follow([amount_of(event.move)])
        elif isinstance(event, Dealt):
            state.follow(_deal(event))
        elif isinstance(event, BoardDealt):
            state.follow(numbered(event.cards))

    @classmethod
    def table_of(cls, view: View) -> tuple[int, HoldemOptions] | None:
        if not isinstance(view, HoldemView):
            return None
        return len(view.stacks), view.imagine(Random(0)).options

    def _between_hands(self, table: Table) -> list[int]:
        options, last = table.options, table.last_deal
        return [
            *(self._players, options.variant is POT_LIMIT_OMAHA),
            *(options.small_blind, options.big_blind),
            *(options.ante, options.big_blind_ante, options.carry),
            *(options.hands, table.finished, min(table.moves, MAX_MOVES)),
            *((last.button, last.big_blind) if last else (-1, -1)),
            *(chips for seat in zip(table.stacks, table.totals, strict=True) for chips in seat),
            *(len(self._sizes), *self._sizes),
        ]


class CompiledOmaha(CompiledHoldem):
    """The encoding of hold'em, with four cards in `hole`. `raise max` raises by the pot, or goes
    all in if that is less, so a size of 1 or more is always masked."""

    def __init__(
        self, players: int, options: HoldemOptions, *, raise_sizes: Sequence[float] = (0, 0.5)
    ) -> None:
        super().__init__(players, options, raise_sizes=raise_sizes)


def _deal(dealt: Dealt) -> list[int]:
    numbers = [dealt.button, dealt.big_blind, dealt.min_bet, dealt.dead_antes]
    for seat, hole in enumerate(dealt.holes):
        numbers += dealt.stacks[seat], dealt.antes[seat], dealt.blinds[seat]
        numbers += numbered(hole or ())
    return numbers
