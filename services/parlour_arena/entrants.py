"""The `entrants` of a tournament's file: bots, accounts and patterns for either."""

from collections import Counter
from collections.abc import Collection
from glob import glob
from typing import Final, NamedTuple

import msgspec

from parlour._bots import BotSpec
from parlour._house_bots import house_bot_names
from parlour._protocol import account_name, house_player
from parlour._remote import guest_name
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import MAX_ENTRANTS

EVERYONE: Final = "*"


class Entry(NamedTuple):
    name: str
    bot: BotSpec | None = None
    account: str = ""

    def player(self, tournament: str) -> str:
        if self.bot is None:
            return self.account
        if self.bot.is_house:
            return house_player(self.bot.label)
        return guest_name(self.bot.label, f"{tournament}/{self.name}/{self.bot.text}")


def read_entries(entrants: object, accounts: Collection[str] | None) -> list[Entry]:
    """`accounts` are those of the hall, if the tournament is to be played on one."""
    try:
        typed = msgspec.convert(entrants, list[str] | dict[str, str])
    except msgspec.ValidationError:
        typed = []
    if not typed:
        raise _fault('write a list such as ["mybot.py", "heuristic"], or a table of name = "bot"')
    if len(typed) > MAX_ENTRANTS:
        raise _fault(f"there may be at most {MAX_ENTRANTS}")
    if isinstance(typed, dict):
        return [_entry(text, accounts)._replace(name=name.strip()) for name, text in typed.items()]
    return _told_apart([entry for text in typed for entry in _matches(text.strip(), accounts)])


def _matches(text: str, accounts: Collection[str] | None) -> list[Entry]:
    if text == EVERYONE and accounts is None:
        raise _fault(f'"{EVERYONE}" means every account of a hall, and so needs --stack')
    if text == EVERYONE:
        found = [Entry(name, account=name) for name in accounts or ()]
    elif "*" in text and text.endswith(".py") and not text.lower().startswith("cmd:"):
        paths = glob(text)  # noqa: PTH207 (`Path.glob` refuses an absolute pattern)
        found = [_entry(path, accounts) for path in sorted(paths)]
    else:
        found = [_entry(text, accounts)]
    if not found:
        raise _fault(f"nothing matches '{printable(text, 200)}'")
    return found


def _entry(text: str, accounts: Collection[str] | None) -> Entry:
    key = text.strip().lower()
    if (
        accounts is None
        or key.startswith("cmd:")
        or key.endswith(".py")
        or key in house_bot_names()
    ):
        bot = BotSpec.parse(text)
        return Entry(bot.label, bot)
    wanted = account_name(text).casefold()
    for account in accounts:
        if account.casefold() == wanted:
            return Entry(account, account=account)
    raise _fault(f"there is no account '{printable(text, 70)}'; `parlour account add` makes one")


def _told_apart(entries: list[Entry]) -> list[Entry]:
    """Files of one name go by their folders, and whatever other bot repeats is numbered."""
    namesakes, seen, named = Counter(entry.name for entry in entries), Counter[str](), []
    for name, bot, account in entries:
        if bot and bot.file and namesakes[name] > 1:
            name = printable(bot.file.parent.name, 40) or name
        seen[name] += 1
        named.append(
            Entry(f"{name} {seen[name]}" if bot and seen[name] > 1 else name, bot, account)
        )
    return named


def _fault(reason: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_TOURNAMENT, reason)
