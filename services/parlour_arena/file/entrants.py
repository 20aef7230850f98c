"""The `entrants` of a tournament's file: bots, accounts and patterns for either."""

import os
from collections import Counter
from collections.abc import Collection
from glob import iglob
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from parlour._bots.files import is_litter
from parlour._bots.spec import BotSpec, is_bot_file
from parlour._house.bots import house_bot_names
from parlour._protocol.names import account_name, house_player
from parlour._remote.accounts import is_in_section, students_of
from parlour._remote.guests import guest_name
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.accounts import AccountsListed
from parlour.messages.arena import MAX_ENTRANTS

EVERYONE: Final = "*"
MAX_PATTERN: Final = 500
MAX_STARS: Final = 8


class Entry(NamedTuple):
    name: str
    bot: BotSpec | None = None
    account: str = ""
    is_connected: bool = False
    """Its owner connects a bot, although the tournament is one of submissions."""

    def player(self, tournament: str) -> str:
        if self.bot is None:
            return self.account
        if self.bot.is_house:
            return house_player(self.bot.label)
        return guest_name(self.bot.label, f"{tournament}/{self.name}/{self.bot.text}")


def read_entries(entrants: object, hall: AccountsListed | None) -> list[Entry]:
    """`hall` has the accounts, if the tournament is to be played on one."""
    accounts = hall.names if hall else None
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
    return _told_apart([entry for text in typed for entry in _matches(text.strip(), hall)])


def _matches(text: str, hall: AccountsListed | None) -> list[Entry]:
    accounts, (prefix, _, section) = hall.names if hall else None, text.partition(":")
    if text == EVERYONE or prefix.strip().lower() == "section":
        if hall is None:
            raise _fault(f'"{printable(text, 60)}" means students of a hall, and so needs --stack')
        found = [
            Entry(name, account=name)
            for name, student in students_of(hall).items()
            if text == EVERYONE or is_in_section(student, section)
        ]
    elif "*" in text and not text.lower().startswith("cmd:"):
        found = [_entry(path, None) for path in _paths(text)]
    else:
        found = [_entry(text, accounts)]
    if not found:
        raise _fault(f"nothing matches '{printable(text, 200)}'")
    return found


def _paths(pattern: str) -> list[str]:
    """The bots that match in any case, each with the pattern's parameters."""
    pattern, mark, query = pattern.replace("\\", "/").partition("?")
    if not pattern.isprintable() or len(pattern) > MAX_PATTERN or pattern.count("*") > MAX_STARS:
        raise _fault(
            f"a pattern has up to {MAX_PATTERN} printable characters, and {MAX_STARS} stars"
        )
    drive, rest = os.path.splitdrive(pattern)
    caseless = "".join(
        f"[{it.lower()}{it.upper()}]" if it.lower() != it.upper() else "[[]" if it == "[" else it
        for it in rest
    )
    paths = (Path(it) for it in islice(iglob(drive + caseless), 20 * MAX_ENTRANTS))  # noqa: PTH207
    bots = (it for it in paths if not is_litter(it.name) and (it.is_dir() or is_bot_file(it.name)))
    return [it.as_posix() + "/" * it.is_dir() + mark + query for it in sorted(bots)]


def _is_path(text: str, accounts: Collection[str]) -> bool:
    is_account = text.casefold() in map(str.casefold, accounts)
    return not is_account and (is_bot_file(text) or "/" in text or os.path.isdir(text))


def _entry(text: str, accounts: Collection[str] | None) -> Entry:
    key = text.strip().lower()
    if accounts is not None and key.startswith("connected:"):
        return _entry(text.partition(":")[2], accounts)._replace(is_connected=True)
    if (
        accounts is None
        or key.startswith("cmd:")
        or key.partition("?")[0] in house_bot_names()
        or _is_path(text.strip().partition("?")[0], accounts)
    ):
        bot = BotSpec.parse(text)
        return Entry(bot.label, bot)
    wanted = account_name(text).casefold()
    for account in accounts:
        if account.casefold() == wanted:
            return Entry(account, account=account)
    raise _fault(f"there is no account '{printable(text, 70)}'; `parlour account add` makes one")


def _told_apart(entries: list[Entry]) -> list[Entry]:
    """A file is entered once.

    Files of one name get their folders' too, and other repeats a number.
    """
    connected = {it.account for it in entries if it.is_connected}
    files = {
        (it.bot.path.resolve(), it.bot.query) if it.bot and it.bot.path else number: it
        for number, it in enumerate(entries)
        if it.is_connected or it.account not in connected
    }
    namesakes, seen, named = (
        Counter(it.name.casefold() for it in files.values()),
        Counter[str](),
        [],
    )
    for entry in files.values():
        name, bot = entry.name, entry.bot
        if bot and bot.path and namesakes[name.casefold()] > 1:
            name = f"{printable(bot.path.parent.name, 22)}/{name}"[:60]
        seen[name] += 1
        named.append(
            entry._replace(name=f"{name} {seen[name]}" if bot and seen[name] > 1 else name)
        )
    if len(named) > MAX_ENTRANTS:
        raise _fault(f"there may be at most {MAX_ENTRANTS}")
    return named


def _fault(reason: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_TOURNAMENT, reason)
