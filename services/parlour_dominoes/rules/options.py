"""What a host may choose.

`ace_run` is written out only when it is false, since the first release refuses a record with an
option that it does not know.
"""

from typing import Annotated, ClassVar

import msgspec

from parlour import Options
from parlour_dominoes.rules.cards import PLAYERS
from parlour_dominoes.rules.scoring import CONTRACTS


class GuillotineOptions(Options, frozen=True, omit_defaults=True):
    deals: ClassVar[int] = PLAYERS * len(CONTRACTS)
    ace_run: bool = True


class DominoesOptions(Options, frozen=True, omit_defaults=True):
    # A default that comes from a factory is always written out.
    deals: Annotated[int, msgspec.Meta(ge=1, le=1000, extra_json_schema={"default": PLAYERS})] = (
        msgspec.field(default_factory=lambda: PLAYERS)
    )
    ace_run: bool = True
