"""What the others' bets say of their cards, if they bet much as `heuristic-1` does."""

from bisect import bisect_left, bisect_right
from functools import cache
from itertools import accumulate, combinations
from random import Random
from typing import Final

from parlour import Moved
from parlour_poker import eval7
from parlour_poker.holdem.betting import Betting
from parlour_poker.holdem.cards import BOARD, DECK, NUMBERS
from parlour_poker.holdem.events import Hole
from parlour_poker.holdem.first_release.bots import thresholds
from parlour_poker.holdem.hand import Hand
from parlour_poker.holdem.state import Table
from parlour_poker.holdem.view import HoldemView, hand_in_play

HOLES: Final = 150
"""How many of the possible holes stand for them all."""
RUNOUTS: Final = 24
MOVES_READ: Final = 24
"""Of each street."""
OUT_OF_CHARACTER: Final = 0.04
"""How likely a move is with cards that do not call for it."""
BLUR: Final = 0.12
"""The span of equity over which one move gives way to the next."""


class Strengths:
    """The equity of some holes against random hands, on one board."""

    def __init__(self, holes: list[Hole], board: list[str], rng: Random) -> None:
        self._beaten: dict[Hole, list[float]] = {hole: [] for hole in holes}
        self.against = cache(self._against)
        seen = [NUMBERS[card] for card in board]
        deck = [card for card in NUMBERS.values() if card not in seen]
        numbered = [(hole, NUMBERS[hole[0]], NUMBERS[hole[1]]) for hole in holes]
        for _ in range(RUNOUTS if len(board) < BOARD else 1):
            full = seen + rng.sample(deck, BOARD - len(seen))
            values = {
                hole: eval7([one, two, *full])
                for hole, one, two in numbered
                if one not in full and two not in full
            }
            order = sorted(values.values())
            for hole, value in values.items():
                place = (bisect_left(order, value) + bisect_right(order, value)) / 2
                self._beaten[hole].append(1 - place / len(order))

    def _against(self, rivals: int) -> dict[Hole, float]:
        return {
            hole: sum([part**rivals for part in parts]) / (len(parts) or 1)
            for hole, parts in self._beaten.items()
        }


class OpponentModel(HoldemView):
    """A view that imagines each rival's cards as likely as its bets make them."""

    def __init__(self, view: HoldemView, rng: Random) -> None:
        vars(self).update(vars(view))
        hand = hand_in_play(view)
        own, known = (view.hand[0], view.hand[1]), hand.known_cards()
        self._holes = rng.sample(list(combinations([c for c in DECK if c not in known], 2)), HOLES)
        rivals = [seat for seat in hand.betting.live if seat != self.actor]
        weights = {seat: [1.0] * HOLES for seat in rivals}
        again = Hand.begin(hand.dealt)
        for street, moves in enumerate(self.history):
            if street:
                again.betting.return_uncalled()
                again.deal_board(tuple(self.board[len(again.board) :][: again.cards_due]))
            self.strengths = Strengths([*self._holes, own], list(again.board), rng)
            for count, moved in enumerate(moves):
                if moved.seat in weights and count < MOVES_READ:
                    weights[moved.seat] = self._weighed(weights[moved.seat], moved, again.betting)
                again.betting.play(moved.move)
        self._ranges = {seat: list(accumulate(each)) for seat, each in weights.items()}

    def imagine(self, rng: Random) -> Table:
        table, taken = self._table.copy(), set[str]()
        assert table.hand is not None
        for seat, weights in self._ranges.items():
            [hole] = rng.choices(self._holes, cum_weights=weights)
            if not taken.isdisjoint(hole):
                free = [each for each in self._holes if taken.isdisjoint(each)]
                equities = self.strengths.against(1)
                hole = min(free, key=lambda each: abs(equities[each] - equities[hole]))
            table.hand.holes[seat] = hole
            taken.update(hole)
        return table

    def _weighed(self, weights: list[float], moved: Moved, betting: Betting) -> list[float]:
        least, most = thresholds(betting)
        if moved.move.startswith("raise"):
            least, most = most, 2
        elif isinstance(betting.legal()[-1], str):
            most = 2
        equities = self.strengths.against(len(betting.live) - 1)
        margins = (min(equities[hole] - least, most - equities[hole]) for hole in self._holes)
        return [
            weight * max(OUT_OF_CHARACTER, min(1, 0.5 + margin / BLUR))
            for weight, margin in zip(weights, margins, strict=True)
        ]
