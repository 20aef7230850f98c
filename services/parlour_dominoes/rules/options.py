"""What a host may choose."""

from typing import Annotated, ClassVar

import msgspec

from parlour import Options
from parlour_dominoes.rules.cards import PLAYERS
from parlour_dominoes.rules.scoring import CONTRACTS


class GuillotineOptions(Options, frozen=True):
    deals: ClassVar[int] = PLAYERS * len(CONTRACTS)
    ace_run: bool = True


class DominoesOptions(Options, frozen=True):
    deals: Annotated[int, msgspec.Meta(ge=1, le=1000)] = PLAYERS
    ace_run: bool = True
