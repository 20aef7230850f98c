"""The public story of a hand, and its betting reduced to a duel between two players."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Self

from msgspec import structs

from parlour_poker.bots.solver.duel import FOLDING, HERO, RIVAL, Duel, Line
from parlour_poker.rules.betting import Betting
from parlour_poker.rules.cards import BOARD_SIZES, numbered
from parlour_poker.rules.events import Dealt
from parlour_poker.rules.view import HoldemView, hand_in_play

BYSTANDERS: Final = 0.5
"""A duel counts only this fraction of the other rivals' chips, since they may win too."""


@dataclass(frozen=True)
class Story:
    """It leaves out the hole cards, so cached results serve any hand that goes the same way."""

    dealt: Dealt
    board: tuple[int, ...]
    rounds: tuple[tuple[str, ...], ...]
    hero: int

    @classmethod
    def of(cls, view: HoldemView) -> Self:
        dealt = structs.replace(hand_in_play(view).dealt, number=0, holes=())
        rounds = tuple(tuple(moved.move for moved in moves) for moves in view.history)
        return cls(dealt, tuple(numbered(view.board)), rounds, view.actor)

    def earlier(self) -> Self:
        """Return the story up to the end of the previous round."""
        rounds = self.rounds[:-1]
        return replace(self, board=self.board[: BOARD_SIZES[len(rounds) - 1]], rounds=rounds)

    def cut(self, moves: int) -> Self:
        """Return the story with only the first `moves` moves of its last round."""
        return replace(self, rounds=(*self.rounds[:-1], self.rounds[-1][:moves]))

    @cached_property
    def betting(self) -> Betting:
        """The betting after the last move. Copy it before playing on."""
        betting = Betting.posted(self.dealt)
        for street, moves in enumerate(self.rounds):
            if street:
                betting.next_round(self.dealt.button)
            for move in moves:
                betting.follow(move)
        return betting

    def split(self) -> tuple[Self, tuple[str, ...]]:
        """Split off the last move, if it is that of the hero's only rival."""
        if moves := self.rounds[-1]:
            before = self.cut(len(moves) - 1)
            if len(before.betting.live) == 2:
                return before, moves[-1:]
        return self, ()

    @cached_property
    def duel(self) -> Duel:
        """The betting from here on, with all the rivals merged into one."""
        betting, hero = self.betting, self.hero
        bets, stacks = betting.bets, betting.stacks
        rivals = [seat for seat in betting.live if seat != hero]
        limit = min(bets[hero] + stacks[hero], max(bets[seat] + stacks[seat] for seat in rivals))
        if betting.actor == hero and isinstance(betting.legal()[-1], str):
            limit = min(limit, betting.high)
        leader = max(rivals, key=lambda seat: betting.staked[seat] + bets[seat])
        both, pot = (min(bets[hero], limit), min(betting.high, limit)), float(betting.dead)
        if bets[hero] == betting.high and betting.actor != hero:
            both = both[HERO], min(bets[leader], limit)
        for seat, (staked, bet) in enumerate(zip(betting.staked, bets, strict=True)):
            is_bystander = seat in rivals and seat != leader
            pot += (staked + min(bet, limit)) * (BYSTANDERS if is_bystander else 1)
        return Duel(
            bets=both,
            limit=limit,
            carried=max(0, pot - sum(both)) / 2,
            least_raise=betting.full_raise,
            raises=sum(move.startswith("raise") for move in self.rounds[-1]),
            actor=HERO if betting.actor == hero else RIVAL,
            closes=not betting.waiting,
            rounds_to_come=len(BOARD_SIZES) - len(self.rounds),
            first_later=RIVAL if betting.live[-1] == hero else HERO,
            rival_may_fold=all(stacks[seat] for seat in rivals),
            rivals=len(rivals),
        )

    def line(self, moves: tuple[str, ...]) -> Line:
        """Translate the moves that follow the story into actions of the duel."""
        high, line = self.duel.high, []
        for move in moves:
            if move.startswith("raise"):
                high = min(int(move.removeprefix("raise ")), self.duel.limit)
            line.append(FOLDING if move == "fold" else high)
        return tuple(line)
