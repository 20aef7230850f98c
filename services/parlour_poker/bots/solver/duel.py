"""A round of betting between two players, with a few sizes of bet."""

from typing import Final, NamedTuple, Self, TypeAlias

HERO, RIVAL = range(2)
FOLDING: Final = -1
"""The action of folding. Any other action is the actor's total bet after making it."""
Line: TypeAlias = tuple[int, ...]

BETS: Final = ((0.4, 0.8, 1.6), (0.5, 1.0), (0.35, 0.75), (0.75, 1.25))
"""The sizes of a round's first raise, as fractions of the pot, indexed by the rounds to come."""
RAISE: Final = 0.85
"""The size of every other raise."""
RAISES_AHEAD: Final = 3
"""After this many more raises, the only raise that is tried is all in."""
MAX_SHOVES: Final = (3, 1.5, 1.5, 5)
"""The largest all-in that is tried, in pots, indexed by the rounds to come."""
COMMITTING: Final = 0.6
"""A bet of more than this fraction of the chips is made an all-in."""


class Duel(NamedTuple):
    bets: tuple[int, int]
    """The hero's bet and the rival's bet."""
    limit: int
    """The most that both can bet in this round."""
    carried: float
    """Half of the chips that are in the pot apart from these two bets."""
    least_raise: int
    raises: int
    actor: int
    closes: bool
    """Whether a check or a call ends the round."""
    rounds_to_come: int
    first_later: int
    """The player who acts first in the later rounds."""
    rival_may_fold: bool
    rivals: int
    """How many players the rival stands for."""
    raises_ahead: int = RAISES_AHEAD

    @property
    def high(self) -> int:
        return max(self.bets)

    @property
    def to_call(self) -> int:
        return self.high - self.bets[self.actor]

    @property
    def called_pot(self) -> float:
        return 2 * (self.carried + self.high)

    @property
    def is_preflop(self) -> bool:
        return self.rounds_to_come == len(BETS) - 1

    def actions(self, known: int | None = None) -> list[int]:
        """List the usual actions in order, with a `known` one that was made or is asked about."""
        high, raises = self.high, self._raises()
        if known is not None and known > high:
            if self.actor == RIVAL:
                # Sizes that are nearly the same would share the rival's range by chance.
                least, most = high + (known - high) / 2, high + (known - high) * 2
                raises = {amount for amount in raises if not least < amount < most}
            raises.add(known)
        may_fold = self.to_call and (self.actor == HERO or self.rival_may_fold)
        return [*([FOLDING] if may_fold else []), high, *sorted(raises)]

    def after(self, action: int) -> Self:
        """Return the duel after a check, a call or a raise."""
        rise, (hero, rival) = action - self.high, self.bets
        return self._replace(
            bets=(action, rival) if self.actor == HERO else (hero, action),
            least_raise=max(self.least_raise, rise),
            raises=self.raises + (rise > 0),
            raises_ahead=self.raises_ahead - (rise > 0),
            actor=1 - self.actor,
            closes=True,
        )

    def _raises(self) -> set[int]:
        high, limit, pot = self.high, self.limit, self.called_pot
        if limit <= high:
            return set()
        parts = (RAISE,) if self.raises else BETS[self.rounds_to_come]
        amounts = [high + max(self.least_raise, round(part * pot)) for part in parts]
        amounts = amounts if self.raises_ahead > 0 else []
        if limit - high <= MAX_SHOVES[self.rounds_to_come] * pot:
            amounts.append(limit)
        return {limit if amount > COMMITTING * limit else amount for amount in amounts}
