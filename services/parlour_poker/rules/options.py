"""What a host may choose about a table."""

from typing import Annotated, ClassVar, Final, TypeAlias

import msgspec

from parlour import ErrorCode, Options, ParlourError
from parlour_poker.rules.variant import NO_LIMIT_TEXAS, POT_LIMIT_OMAHA, Variant

MAX_CHIPS: Final = 10**9
MAX_BIG_BLINDS: Final = 5000
"""The most big blinds that a stack may hold. It limits the number of raises in one hand."""

Chips: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=MAX_CHIPS)]
Ante: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=MAX_CHIPS)]


class HoldemOptions(Options, frozen=True):
    variant: ClassVar[Variant] = NO_LIMIT_TEXAS

    hands: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 60
    stack: Chips | Annotated[tuple[Chips, ...], msgspec.Meta(min_length=2, max_length=9)] = 200
    small_blind: Chips = 1
    big_blind: Chips = 2
    ante: Ante = 0
    big_blind_ante: Ante = 0
    carry: bool = False

    def __post_init__(self) -> None:
        if self.small_blind >= self.big_blind:
            raise ValueError("small_blind must be less than big_blind")
        if self.ante and self.big_blind_ante:
            raise ValueError("give ante or big_blind_ante, not both")
        deepest = self.stack if isinstance(self.stack, int) else max(self.stack)
        if deepest > MAX_BIG_BLINDS * self.big_blind:
            raise ValueError(f"a stack is at most {MAX_BIG_BLINDS:,} times big_blind")

    def stacks(self, players: int) -> tuple[int, ...]:
        if isinstance(self.stack, int):
            return (self.stack,) * players
        if len(self.stack) != players:
            raise ParlourError(
                ErrorCode.BAD_OPTION, f"stack lists {len(self.stack)} amounts for {players} players"
            )
        return self.stack


class OmahaOptions(HoldemOptions, frozen=True):
    variant: ClassVar[Variant] = POT_LIMIT_OMAHA
