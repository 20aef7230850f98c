"""Who is who in a hall."""

import re
import unicodedata
from typing import Final

from parlour._text import printable
from parlour.errors import ParlourError

RESERVED: Final = "parlour."
HALL: Final = "parlour.hall"
"""The account of the services, the house bots among them."""
OPERATOR: Final = "parlour.operator"

MAX_NAME_BYTES: Final = 64
_NAME = re.compile(r"\w[\w.' -]*")


def account_name(typed: str) -> str:
    """A name in its one spelling, if a player may have it."""
    name = unicodedata.normalize("NFC", " ".join(typed.split())).replace("’", "'")
    if not _NAME.fullmatch(name) or len(name.encode()) > MAX_NAME_BYTES:
        raise ParlourError(
            "bad-name",
            f"'{printable(typed, 70)}' cannot be a name: use letters, digits, spaces and . ' - _ "
            f"up to {MAX_NAME_BYTES} bytes, starting with a letter or a digit",
        )
    if name.casefold().startswith(RESERVED):
        raise ParlourError("bad-name", f"names that start with '{RESERVED}' belong to the hall")
    return name


def house_player(bot: str) -> str:
    """The name under which a house bot sits."""
    return RESERVED + bot


def house_bot_of(player: str) -> str | None:
    return player.removeprefix(RESERVED) if player.startswith(RESERVED) else None
