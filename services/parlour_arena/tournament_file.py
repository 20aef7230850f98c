"""A tournament's TOML file. Any fault is refused with its key."""

import tomllib
from collections.abc import Collection, Sequence
from contextlib import chdir
from dataclasses import dataclass
from difflib import get_close_matches
from hashlib import blake2b
from pathlib import Path
from typing import Any, Final, Self

import msgspec

from parlour._bots import BotSpec
from parlour._house_bots import default_bot
from parlour._options import parse_options
from parlour._protocol import house_player
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import Terms
from parlour.messages.tables import TimeControl
from parlour.registry import find_game
from parlour_arena.entrants import read_entries
from parlour_arena.terms import checked, prefix_errors

MAX_BYTES: Final = 1 << 20
KEYS: Final = (*Terms.__struct_fields__, "seed")


@dataclass(frozen=True)
class TournamentFile:
    terms: Terms
    seed: str | None
    bots: Sequence[BotSpec | None]
    """By entrant; None for an account, whose owner connects its bot."""
    folder: Path
    """Where the paths in it start, and its bots run."""

    @classmethod
    def read(cls, path: Path, accounts: Collection[str] | None = None) -> Self:
        """`accounts` are those of the hall, if it is to be played on one."""
        with prefix_errors(str(path)):
            values, folder = _tidy(_parse(path), KEYS), path.resolve().parent
            seed = _seed(values.pop("seed", None))
            values.setdefault("name", path.stem)
            values.setdefault("method", "rotation" if accounts is None else "duplicate")
            with prefix_errors("entrants"), chdir(folder):
                entries = read_entries(values.get("entrants"), accounts)
            values["entrants"] = [
                {"name": entry.name, "player": entry.player(values["name"])} for entry in entries
            ]
            bots = [entry.bot for entry in entries]
            return cls(checked(_terms(values)), seed, bots, folder)

    @property
    def fingerprint(self) -> str:
        """Changes with the terms, the seed, or the text of a Python bot."""
        bots = [
            (bot.text, (self.folder / bot.file).read_bytes() if bot.file else b"")
            for bot in self.bots
            if bot is not None
        ]
        return blake2b(
            msgspec.json.encode([self.terms, self.seed, bots], order="sorted")
        ).hexdigest()


def name_in(path: Path) -> str:
    with prefix_errors(str(path)):
        return str(_tidy(_parse(path), KEYS).get("name", path.stem))


def _parse(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _fault(f"a tournament's file is at most {MAX_BYTES >> 20} MiB")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise _fault(f"not TOML in UTF-8: {printable(str(error), 200)}") from None


def _tidy(table: object, keys: Sequence[str]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise _fault(f"must be a table with any of {', '.join(keys)}")
    values: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.strip().lower().replace("-", "_")
        if key not in keys:
            close = get_close_matches(key[:100], keys, 1)
            hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}"
            raise _fault(f"{printable(typed, 40)}: there is no such key; {hint}")
        if key in values:
            raise _fault(f"{key}: it is given twice")
        values[key] = value.strip() if isinstance(value, str) else value
    return values


def _terms(values: dict[str, Any]) -> Terms:
    with prefix_errors("game"):
        game = find_game(str(values.get("game", "")))
    with prefix_errors("time"):
        values["time"] = _tidy(values.get("time", {}), TimeControl.__struct_fields__)
    with prefix_errors("options"):
        options = values.get("options", {})
        if not isinstance(options, dict):
            raise _fault("must be a table")
        pairs = [
            f"{key}={value if isinstance(value, str) else msgspec.json.encode(value).decode()}"
            for key, value in options.items()
        ]
        values["options"] = msgspec.to_builtins(parse_options(game, pairs))
    values.setdefault("players", game.default_players)
    values["name"], values["method"] = str(values["name"]), str(values["method"]).lower()
    values["field"] = house_player(str(values.get("field", default_bot(game))).lower())
    if values["method"] not in ("duplicate", "rotation"):
        raise _fault("method: it is duplicate or rotation")
    try:
        return msgspec.convert(values, Terms, strict=False)
    except msgspec.ValidationError as error:
        reason, _, key = str(error).partition(" - at `$.")
        raise _fault(f"{key.rstrip('`')}: {reason}") from None


def _seed(seed: object) -> str | None:
    if seed is not None and (type(seed) not in (int, str) or len(str(seed)) > 64):
        raise _fault("seed: it is a whole number, or a text of up to 64 characters")
    return None if seed is None else str(seed)


def _fault(reason: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_TOURNAMENT, reason)
