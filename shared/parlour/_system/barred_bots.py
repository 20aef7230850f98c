"""What a bot is told when it asks for a house bot in a sandbox that does not hold their files."""

import os
from typing import Any, Final, NoReturn

from parlour.errors import ParlourError, bad_bot

BARS_HOUSE_BOTS: Final = "PARLOUR_BARS_HOUSE_BOTS"
"""The variable that is set in such a sandbox."""
BARRED: Final = (
    "the house bots other than `random`, their weights and the coach are not allowed here; "
    "a bot may use the rules, `imagine` and `play_out`"
)


def are_house_bots_barred() -> bool:
    return BARS_HOUSE_BOTS in os.environ


def house_bots_barred() -> ParlourError:
    return bad_bot(BARRED)


class BarredBots(dict[str, Any]):
    def __missing__(self, name: str) -> NoReturn:
        raise house_bots_barred()
