"""The `entrants` of a tournament's file: bots, accounts and patterns for either."""

import os
from collections import Counter
from collections.abc import Collection, Mapping
from glob import iglob
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple, Protocol

import msgspec

from parlour._bots.clutter import is_litter
from parlour._bots.spec import BotSpec, is_bot_file
from parlour._house.bots import house_bot_names
from parlour._protocol.names import account_name, house_player
from parlour._remote.guests import guest_name
from parlour._text import printable
from parlour.messages.accounts import Student
from parlour.messages.arena import MAX_ENTRANTS
from parlour_arena.file.toml_file import fault
from parlour_course.courses.students import in_section

EVERYONE: Final = "*"
MAX_PATTERN: Final = 500
MAX_STARS: Final = 8


class Roll(Protocol):
    """Whom a file can name on a hall."""

    @property
    def accounts(self) -> Collection[str]: ...

    @property
    def students(self) -> Mapping[str, Student]: ...

    @property
    def teams(self) -> Mapping[str, str]:
        """The name of each account's team, for the assignment whose hand-ins are played."""


class Entry(NamedTuple):
    name: str
    bot: BotSpec | None = None
    account: str = ""
    is_connected: bool = False
    """True if its owner connects a bot, although the other entrants handed theirs in."""

    def player(self, tournament: str) -> str:
        if self.bot is None:
            return self.account
        if self.bot.is_house:
            return house_player(self.bot.label)
        return guest_name(self.bot.label, f"{tournament}/{self.name}/{self.bot.text}")


def read_entries(entrants: object, hall: Roll | None) -> list[Entry]:
    """`hall` is None for a local tournament."""
    accounts = hall.accounts if hall else None
    try:
        typed = msgspec.convert(entrants, list[str] | dict[str, str])
    except msgspec.ValidationError:
        typed = []
    if not typed:
        raise fault('write a list such as ["mybot.py", "heuristic"], or a table of name = "bot"')
    if len(typed) > MAX_ENTRANTS:
        raise fault(f"there may be at most {MAX_ENTRANTS}")
    if isinstance(typed, dict):
        return [_entry(text, accounts)._replace(name=name.strip()) for name, text in typed.items()]
    entries = [entry for text in typed for entry in _matches(text.strip(), hall)]
    return _told_apart(_in_teams(entries, hall.teams) if hall else entries)


def _in_teams(entries: list[Entry], teams: Mapping[str, str]) -> list[Entry]:
    """Enter each team once, under its name. Its first member's account sits for it."""
    found: dict[object, Entry] = {}
    for number, entry in enumerate(entries):
        team = None if entry.is_connected else teams.get(entry.account)
        found.setdefault(team or number, entry._replace(name=team or entry.name))
    return list(found.values())


def _matches(text: str, hall: Roll | None) -> list[Entry]:
    prefix, _, section = text.partition(":")
    if text == EVERYONE or prefix.strip().lower() == "section":
        if hall is None:
            raise fault(f'"{printable(text, 60)}" means students of a hall, and so needs --stack')
        names = hall.students if text == EVERYONE else in_section(hall.students, section)
        found = [Entry(name, account=name) for name in names]
    elif "*" in text and not text.lower().startswith("cmd:"):
        found = [_entry(path, None) for path in _paths(text)]
    else:
        found = [_entry(text, hall.accounts if hall else None)]
    if not found:
        raise fault(f"nothing matches '{printable(text, 200)}'")
    return found


def _paths(pattern: str) -> list[str]:
    """Return the bots whose paths match, in any case. Each gets the pattern's parameters."""
    pattern, mark, query = pattern.replace("\\", "/").partition("?")
    if not pattern.isprintable() or len(pattern) > MAX_PATTERN or pattern.count("*") > MAX_STARS:
        raise fault(
            f"a pattern has up to {MAX_PATTERN} printable characters, and {MAX_STARS} stars"
        )
    drive, rest = os.path.splitdrive(pattern)
    caseless = "".join(
        f"[{char.lower()}{char.upper()}]" if char.lower() != char.upper() else char
        for char in rest.replace("[", "[[]")
    )
    paths = sorted(map(Path, islice(iglob(drive + caseless), 20 * MAX_ENTRANTS)))  # noqa: PTH207
    return [
        path.as_posix() + ("/" if path.is_dir() else "") + mark + query
        for path in paths
        if not is_litter(path.name) and (path.is_dir() or is_bot_file(path.name))
    ]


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
    raise fault(f"there is no account '{printable(text, 70)}'; `parlour account add` makes one")


def _told_apart(entries: list[Entry]) -> list[Entry]:
    """Enter each file once, and give every entrant a different name.

    Files of the same name get their folder's name too, and other repeats get a number.
    """
    connected = {entry.account for entry in entries if entry.is_connected}
    files: dict[object, Entry] = {}
    for number, entry in enumerate(entries):
        if entry.is_connected or entry.account not in connected:
            bot = entry.bot
            files[(bot.path.resolve(), bot.query) if bot and bot.path else number] = entry
    namesakes = Counter(entry.name.casefold() for entry in files.values())
    seen, named = Counter[str](), []
    for entry in files.values():
        name, bot = entry.name, entry.bot
        if bot and bot.path and namesakes[name.casefold()] > 1:
            name = f"{printable(bot.path.parent.name, 22)}/{name}"[:60]
        seen[name] += 1
        is_repeat = bot and seen[name] > 1
        named.append(entry._replace(name=f"{name} {seen[name]}" if is_repeat else name))
    if len(named) > MAX_ENTRANTS:
        raise fault(f"there may be at most {MAX_ENTRANTS}")
    return named
