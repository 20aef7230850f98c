"""Plays out the rest of a hand. The rivals' styles and hole cards are drawn to fit their bets."""

from collections.abc import Sequence
from math import isqrt
from random import Random
from typing import Final, NamedTuple

import numpy as np

from parlour import Moved
from parlour_poker.bots.omaha.heuristic import count_rivals
from parlour_poker.bots.omaha.strengths import Strengths, draw
from parlour_poker.bots.omaha.styles import PRIORS, SOUND, likelihoods, move_of
from parlour_poker.rules.betting import Betting
from parlour_poker.rules.cards import BOARD_SIZES, numbered
from parlour_poker.rules.hand import Hand
from parlour_poker.rules.pots import layer

LEAST_HOLES: Final = 40
MOVES_READ: Final = 24
"""Only this many moves of each street are used to guess a rival's cards."""


class Deal(NamedTuple):
    runout: int
    holes: dict[int, int]
    """For each seat, the index of its hole cards in the sample of holes."""
    styles: dict[int, int]


class Playouts:
    """Each rival's hole cards are drawn separately, so two rivals may share a card."""

    def __init__(
        self, hand: Hand, history: Sequence[Sequence[Moved]], budget: int, rng: Random
    ) -> None:
        self._hand, self._seat = hand, hand.betting.actor
        self._luck = np.random.default_rng(rng.getrandbits(64))
        own, board = numbered(hand.holes[self._seat] or ()), numbered(hand.board)
        others = draw(LEAST_HOLES + 6 * isqrt(budget), len(own), own + board, self._luck)
        holes, runouts = np.vstack([others, np.array([own], np.uint8)]), 4 + 3 * isqrt(budget)
        rivals = [seat for seat in hand.betting.live if seat != self._seat]
        self._weights = {seat: np.outer(PRIORS, np.ones(len(holes))) for seat in rivals}
        betting = Betting.posted(hand.dealt, is_pot_limit=True)
        for street, moves in enumerate(history):
            if street:
                betting.next_round(hand.dealt.button)
            count = runouts if street == len(history) - 1 else runouts // 3
            self._strengths = Strengths(holes, board[: BOARD_SIZES[street]], count, self._luck)
            for number, moved in enumerate(moves):
                if moved.seat in rivals and number < MOVES_READ:
                    equities = self._strengths.equities(count_rivals(betting))
                    self._weights[moved.seat] *= likelihoods(
                        moved.move, equities, betting, has_board=street > 0
                    )
                betting.play(moved.move)

    def deal(self, count: int) -> list[Deal]:
        fits = self._strengths.fits[:, None, :-1]
        runouts, _, own = fits.shape
        deals = [Deal(at % runouts, {self._seat: own}, {self._seat: SOUND}) for at in range(count)]
        for seat, weights in self._weights.items():
            # Runout n's running totals lie between n and n + 1, so one search draws for all.
            chances = (fits * weights[:, :own]).reshape(runouts, -1).cumsum(axis=1)
            marks = chances / chances[:, -1:] + np.arange(runouts)[:, None]
            draws = np.arange(count) % runouts + self._luck.uniform(1e-9, 1, count)
            places = marks.ravel().searchsorted(draws) % chances.shape[1]
            for deal, place in zip(deals, places.tolist(), strict=True):
                deal.styles[seat], deal.holes[seat] = divmod(place, own)
        return deals

    def worth(self, deal: Deal, move: str) -> float:
        """Return the seat's chips after the move, the rest of this round, and one last round."""
        hand, seat, strengths = self._hand, self._seat, self._strengths
        betting = hand.betting.copy()
        betting.play(move)
        while betting.actor >= 0 and seat in betting.live:
            equity = strengths.equities(count_rivals(betting)).item(deal.holes[betting.actor])
            betting.play(
                move_of(deal.styles[betting.actor], equity, betting, has_board=bool(hand.board))
            )
        if hand.cards_due and seat in betting.live and len(betting.live) > 1:
            betting.next_round(hand.dealt.button)
            while betting.actor >= 0 and seat in betting.live:
                beaten = strengths.beaten.item(deal.runout, deal.holes[betting.actor])
                equity = beaten ** count_rivals(betting)
                betting.play(move_of(deal.styles[betting.actor], equity, betting, has_board=True))
        winnings = self._winnings(deal, betting) if seat in betting.live else 0
        return betting.stacks[seat] + winnings

    def _winnings(self, deal: Deal, betting: Betting) -> float:
        """An uncalled bet comes back as a pot that nobody else can win."""
        betting.collect()
        values = {
            seat: self._strengths.values.item(deal.runout, deal.holes[seat])
            for seat in betting.live
        }
        own, won = values[self._seat], 0.0
        for pot in layer(betting.staked, betting.live, betting.dead):
            contest = [values[seat] for seat in pot.seats]
            if self._seat in pot.seats and own == min(contest):
                won += pot.amount / contest.count(own)
        return won
