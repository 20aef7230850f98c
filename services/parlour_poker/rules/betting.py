"""The chips of one hand: who acts, and what they may bet. No card is known here."""

from dataclasses import dataclass
from functools import cache
from typing import Final, Self

from parlour import CHANCE, Amount, IllegalMove, Legal
from parlour_poker.rules.events import BetReturned, Dealt
from parlour_poker.rules.violations import broken

MAX_DIGITS: Final = 30


@cache
def clockwise(after: int, seats: int) -> tuple[int, ...]:
    """Every seat, from the one on the left of `after` round to `after` itself."""
    return tuple((after + step) % seats for step in range(1, seats + 1))


@dataclass(slots=True)
class Betting:
    """The state of the betting. A list has an entry for each seat, unless it lists seats."""

    min_bet: int
    stacks: list[int]
    bets: list[int]
    """The chips that each seat has put in during this round."""
    staked: list[int]
    """The chips that each seat put in during the earlier rounds."""
    dead: int
    """Chips in the main pot that count towards nobody's stake, such as a big blind's ante."""
    live: list[int]
    """The seats that have not folded, from the button's left."""
    actor: int = CHANCE
    waiting: tuple[int, ...] = ()
    """The seats that are to act after the actor, in order."""
    high: int = 0
    """The bet to match."""
    full_raise: int = 0
    matched: tuple[int | None, ...] = ()
    """What the bet to match was when each seat last acted in this round."""
    aggressor: int | None = None
    is_pot_limit: bool = False

    @classmethod
    def posted(cls, dealt: Dealt, is_pot_limit: bool = False) -> Self:
        """Begin the first round, with the antes and blinds paid."""
        seats = len(dealt.stacks)
        live = [seat for seat in clockwise(dealt.button, seats) if dealt.stacks[seat]]
        stacks, staked, dead = list(dealt.stacks), [0] * seats, 0
        if any(dealt.antes):
            antes = list(map(min, dealt.antes, stacks))
            if dealt.dead_antes:
                dead = sum(antes)
            else:
                answered = sorted(antes)[-2]
                staked = antes = [min(ante, answered) for ante in antes]
            stacks = [stack - ante for stack, ante in zip(stacks, antes, strict=True)]
        bets = list(map(min, dealt.blinds, stacks))
        stacks = [stack - bet for stack, bet in zip(stacks, bets, strict=True)]
        betting = cls(dealt.min_bet, stacks, bets, staked, dead, live, is_pot_limit=is_pot_limit)
        betting.open_round(dealt.big_blind)
        return betting

    @property
    def to_call(self) -> int:
        return min(self.high - self.bets[self.actor], self.stacks[self.actor])

    @property
    def pot(self) -> int:
        """Every chip that has been put in, this round's bets included."""
        return self.dead + sum(self.staked) + sum(self.bets)

    def open_round(self, after: int) -> None:
        stacks, bets = self.stacks, self.bets
        self.high, self.full_raise = max(bets), self.min_bet
        self.matched, self.aggressor = (None,) * len(bets), None
        # A seat has nothing to decide if its blind covers all that any other could bet.
        reach = sorted([stacks[seat] + bets[seat] for seat in self.live])[-2]
        self._queue(after, [seat for seat in self.live if stacks[seat] and bets[seat] < reach])
        if self.actor >= 0 and not self.waiting and bets[self.actor] == self.high:
            self.actor = CHANCE

    def legal(self) -> list[Legal]:
        seat, high = self.actor, self.high
        moves: list[Legal] = ["check"] if self.bets[seat] == high else ["fold", "call"]
        if self._bar_to_raising() is None:
            moves.append(Amount("raise", *self._limits_of_raise()))
        return moves

    def play(self, move: str) -> None:
        if move == "fold" or move == "call":
            if self.bets[self.actor] == self.high:
                raise broken("nothing-to-call", "")
            if move == "fold":
                self._fold()
            else:
                self._put_in(self.to_call)
        elif move == "check":
            if self.bets[self.actor] < self.high:
                raise broken("cannot-check", f"It is {self.to_call} to call.")
            self._put_in(0)
        else:
            verb, _, digits = move.partition(" ")
            is_number = digits.isascii() and digits.isdigit() and len(digits) <= MAX_DIGITS
            if verb != "raise" or not is_number:
                raise broken("unknown-move", "")
            self._raise_to(int(digits))

    def follow(self, move: str) -> None:
        """Play a move, but allow a fold with nothing to call, which a hand history may hold."""
        if move == "fold":
            self._fold()
        else:
            self.play(move)

    def next_round(self, button: int) -> None:
        self.return_uncalled()
        self.collect()
        self.open_round(button)

    def _fold(self) -> None:
        self.live.remove(self.actor)
        if len(self.live) == 1:
            self.waiting = ()
        self._pass_turn()

    def return_uncalled(self) -> BetReturned | None:
        """Once a round is over, give back what nobody matched."""
        if self.bets.count(self.high) > 1:
            return None
        seat, called = self.bets.index(self.high), sorted(self.bets)[-2]
        returned = BetReturned(seat, self.high - called)
        self.stacks[seat] += returned.amount
        self.bets[seat] = self.high = called
        return returned

    def collect(self) -> None:
        """Move the bets to the middle."""
        if self.high:
            self.staked = [old + new for old, new in zip(self.staked, self.bets, strict=True)]
            self.bets, self.high = [0] * len(self.bets), 0

    def copy(self) -> Self:
        return type(self)(
            self.min_bet,
            self.stacks.copy(),
            self.bets.copy(),
            self.staked.copy(),
            self.dead,
            self.live.copy(),
            self.actor,
            self.waiting,
            self.high,
            self.full_raise,
            self.matched,
            self.aggressor,
            self.is_pot_limit,
        )

    def _bar_to_raising(self) -> str | None:
        """Return the code of the rule that forbids the actor to raise, or None if it may."""
        seat, stacks, bets, high = self.actor, self.stacks, self.bets, self.high
        if bets[seat] + stacks[seat] <= high:
            return "not-enough-chips"
        matched = self.matched[seat]
        if matched is not None and high - matched < self.full_raise:
            return "betting-not-reopened"
        for other in self.live:
            if other != seat and bets[other] + stacks[other] > high:
                return None
        return "nobody-to-raise"

    def _limits_of_raise(self) -> tuple[int, int]:
        """Return the least and greatest raise. The least is allowed even if it exceeds the pot."""
        bet, high = self.bets[self.actor], self.high
        least, most = high + self.full_raise, bet + self.stacks[self.actor]
        if self.is_pot_limit:
            most = min(most, max(least, high + self.pot + high - bet))
        return min(least, most), most

    def _raise_to(self, amount: int) -> None:
        seat = self.actor
        if refusal := self._refusal_of_raise(amount):
            raise refusal
        self.full_raise = max(self.full_raise, amount - self.high)
        self.high, self.aggressor = amount, seat
        self._put_in(amount - self.bets[seat])
        self._queue(seat, [other for other in self.live if self.stacks[other] and other != seat])

    def _refusal_of_raise(self, amount: int) -> IllegalMove | None:
        if bar := self._bar_to_raising():
            return broken(bar, "You may fold or call." if self.to_call else "You may check.")
        least, most = self._limits_of_raise()
        if amount > most:
            is_all_in = most == self.bets[self.actor] + self.stacks[self.actor]
            code = "not-enough-chips" if is_all_in else "raise-too-large"
            return broken(code, f"You can raise to {most} at most.")
        if amount < least:
            return broken("raise-too-small", f"The least raise is to {least}.")
        return None

    def _put_in(self, chips: int) -> None:
        seat = self.actor
        self.stacks[seat] -= chips
        self.bets[seat] += chips
        self.matched = (*self.matched[:seat], self.high, *self.matched[seat + 1 :])
        self._pass_turn()

    def _queue(self, after: int, seats: list[int]) -> None:
        self.waiting = tuple([seat for seat in clockwise(after, len(self.bets)) if seat in seats])
        self._pass_turn()

    def _pass_turn(self) -> None:
        self.actor = self.waiting[0] if self.waiting else CHANCE
        self.waiting = self.waiting[1:]
