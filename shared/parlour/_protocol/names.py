"""The names of accounts: players', house bots' and the hall's own."""

import re
import unicodedata
from typing import Final

from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError

RESERVED: Final = "parlour."
HALL: Final = "parlour.hall"
"""The account of the services, the house bots among them."""
OPERATOR: Final = "parlour.operator"
VISITOR: Final = "parlour.visitor"
"""The account that all who are not signed in share. It only watches."""

MAX_NAME_BYTES: Final = 64
_BROWSER: Final = "/browser"
"""This cannot be confused with a name, since no account's name has a slash."""
_NAME = re.compile(r"\w[\w.' -]*")


def spelling(typed: str) -> str:
    """One spelling for the ways in which keyboards write the same name."""
    return unicodedata.normalize("NFC", " ".join(typed.split())).replace("’", "'")


def account_name(typed: str) -> str:
    """Return the name in its one spelling, or refuse it if a player may not have it."""
    name = spelling(typed)
    # Accents and vowel signs that have no composed form are not among `\w`.
    letters = name[:1] + "".join(char for char in name[1:] if unicodedata.category(char)[0] != "M")
    if not _NAME.fullmatch(letters) or len(name.encode()) > MAX_NAME_BYTES:
        raise ParlourError(
            ErrorCode.BAD_NAME,
            f"'{printable(typed, 70)}' cannot be a name: use letters, digits, spaces and . ' - _ "
            f"up to {MAX_NAME_BYTES} bytes, starting with a letter or a digit",
        )
    if name.casefold().startswith(RESERVED):
        message = f"names that start with '{RESERVED}' belong to the hall"
        raise ParlourError(ErrorCode.BAD_NAME, message)
    return name


def is_player(name: str) -> bool:
    """Whether an account may sit at a table. The hall's own accounts may not."""
    return not name.startswith(RESERVED)


def house_player(bot: str) -> str:
    """The name under which a house bot sits."""
    return RESERVED + bot


def house_bot_of(player: str) -> str | None:
    return player.removeprefix(RESERVED) if player.startswith(RESERVED) else None


def browser_user(account: str) -> str:
    """The broker's user for an account's browsers. It has the same rights, and its own inbox."""
    return account + _BROWSER


def account_of(user: str) -> str:
    """The account for which a user of the broker acts."""
    return user.removesuffix(_BROWSER)


def is_browser(user: str) -> bool:
    return user.endswith(_BROWSER)
