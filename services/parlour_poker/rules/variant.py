"""What sets Omaha apart from Texas hold'em."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True, slots=True)
class Variant:
    game: str
    code: str
    """The variant's name in a hand history."""
    hole: int
    """How many cards a player is dealt."""
    is_pot_limit: bool

    @property
    def uses_exactly_two(self) -> bool:
        return self.hole > 2

    @property
    def hole_in_words(self) -> str:
        return "four" if self.uses_exactly_two else "two"


NO_LIMIT_TEXAS: Final = Variant("holdem", "NT", hole=2, is_pot_limit=False)
POT_LIMIT_OMAHA: Final = Variant("omaha", "PO", hole=4, is_pot_limit=True)
