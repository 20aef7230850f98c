"""A tournament's TOML file. Any fault is refused with its key."""

from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, Final, Self, TypeVar, get_type_hints

import msgspec
from msgspec.structs import replace

from parlour import find_game
from parlour._bots.sandbox.limits import Limits
from parlour._bots.spec import BotSpec
from parlour._house.bots import default_bot, house_bot_names
from parlour._parsing.options import parse_options
from parlour._protocol.names import house_player
from parlour._text import printable
from parlour.messages.arena import Terms
from parlour.messages.marks import Band, Scheme
from parlour.messages.tables import TimeControl
from parlour_arena.file.assignment_keys import ASSIGNMENT_KEYS, AssignmentKeys
from parlour_arena.file.entrants import Entry, Roll, read_entries
from parlour_arena.file.toml_file import fault, read_toml, seconds, tidy_key, tidy_keys
from parlour_arena.schedule.terms import checked, prefix_errors
from parlour_course.marks.scheme import check_scheme

KEYS: Final = (
    *Terms.__struct_fields__,
    "seed",
    "sandbox",
    "limits",
    "submissions",
    "marks",
    *ASSIGNMENT_KEYS,
)
TRUST_THEM: Final = (
    "If you trust every bot in the tournament, write sandbox = false at the top of its file."
)

T = TypeVar("T")


@dataclass(frozen=True)
class TournamentFile:
    terms: Terms
    seed: str | None
    bots: Sequence[BotSpec | None]
    """Each entrant's bot, or None for an account of a hall."""
    folder: Path
    """The folder that the file is in. Its paths start there."""
    sandbox: bool | None = None
    """None if the file does not say."""
    limits: Limits = field(default_factory=Limits)
    submitted: Sequence[str] = ()
    """The names of the entrants who play with a bot that they handed in."""
    scheme: Scheme | None = None
    plays_hand_ins: bool = False
    assignment: AssignmentKeys = field(default_factory=AssignmentKeys)

    @classmethod
    def read(cls, path: Path, accounts: Roll | None = None, *, with_entrants: bool = True) -> Self:
        """`accounts` is None for a local tournament."""
        with prefix_errors(str(path)):
            values, folder = _read_values(path), path.resolve().parent
            seed = _seed(values.pop("seed", None))
            sandbox = None
            if "sandbox" in values:
                sandbox = _convert(values.pop("sandbox"), bool, "sandbox")
            with prefix_errors("limits"):
                limits = tidy_keys(values.pop("limits", {}), list(Limits.__annotations__))
            plays_hand_ins = _plays_hand_ins(values.pop("submissions", False))
            assignment = AssignmentKeys.take_from(values)
            scheme = _scheme(values.pop("marks", None))
            if scheme and scheme.precision and "deals" in values:
                raise fault("give either deals, or a precision under [marks]")
            if plays_hand_ins and accounts is None and with_entrants:
                raise fault("submissions: hand-ins are kept on a hall, so add --stack")
            values["name"] = str(values.get("name", path.stem))
            values.setdefault("method", "rotation" if accounts is None else "duplicate")
            entrants = values.get("entrants") if with_entrants else ["random"]
            with prefix_errors("entrants"), chdir(folder):
                entries = read_entries(entrants, accounts)
            values["entrants"] = [
                {"name": entry.name, "player": entry.player(values["name"])} for entry in entries
            ]
            bots = [entry.bot for entry in entries]
            if scheme and with_entrants:
                check_scheme(scheme, [entry.name for entry in entries])
            students = [entry.name for entry in entries if entry.account and not entry.is_connected]
            terms = _terms(values)
            is_measurable = accounts is None or (
                plays_hand_ins and not any(map(_connects, entries))
            )
            if scheme and not scheme.contest and is_measurable:
                terms = replace(terms, method="alone")
            file = cls(
                checked(terms),
                seed,
                bots,
                folder,
                sandbox,
                _convert(limits, Limits, "limits"),
                students if plays_hand_ins else [],
                scheme,
                plays_hand_ins,
                assignment,
            )
            if file.is_sandboxed and accounts is not None:
                raise fault(
                    "a hall sandboxes only the bots that are handed in to it, so play these files "
                    f"without --stack. {TRUST_THEM}"
                )
            if file.is_sandboxed and any(bot and bot.command for bot in bots):
                raise fault(
                    "a cmd: bot cannot play in the sandbox, so name its file, or a folder with a "
                    f"parlour.toml. {TRUST_THEM}"
                )
            return file

    @property
    def is_sandboxed(self) -> bool:
        return self.sandbox is not False and any(bot and not bot.is_house for bot in self.bots)

    @cached_property
    def hashes(self) -> dict[str, str]:
        """A hash of each entrant's files, by the entrant's name."""
        with chdir(self.folder):
            return {
                entrant.name: digest
                for entrant, bot in zip(self.terms.entrants, self.bots, strict=True)
                if bot and (digest := bot.digest(is_confined=self.is_sandboxed))
            }

    def fingerprint(self, terms: Terms) -> str:
        """A hash of the terms, the seed and the bots. It is stored, so keep its recipe."""
        bots = []
        for bot in filter(None, self.bots):
            source = b""
            if bot.path and bot.path.suffix == ".py" and bot.path.is_file():
                source = bot.path.read_bytes()
            bots.append((bot.text, source))
        return blake2b(msgspec.json.encode([terms, self.seed, bots], order="sorted")).hexdigest()


def _connects(entry: Entry) -> bool:
    """Return whether an entrant connects to the hall although the file plays hand-ins."""
    return entry.is_connected or bool(entry.bot and not entry.bot.is_house)


def name_in(path: Path) -> str:
    with prefix_errors(str(path)):
        return str(_read_values(path).get("name", path.stem))


def _read_values(path: Path) -> dict[str, Any]:
    values = read_toml(path)
    if "house_edition" in map(tidy_key, values):
        raise fault(
            "house_edition: delete this line, since there is now only one edition of the house "
            "bots; tournaments that have ended keep their standings"
        )
    return tidy_keys(values, KEYS)


def _terms(values: dict[str, Any]) -> Terms:
    with prefix_errors("game"):
        game = find_game(str(values.get("game", "")))
    with prefix_errors("time"):
        times = tidy_keys(values.get("time", {}), TimeControl.__struct_fields__)
        values["time"] = {key: seconds(key, value) for key, value in times.items()}
    values |= {key: seconds(key, values[key]) for key in ("wait", "stop_after") if key in values}
    with prefix_errors("options"):
        options = values.get("options", {})
        if not isinstance(options, dict):
            raise fault("must be a table")
        pairs = [
            f"{key}={value if isinstance(value, str) else msgspec.json.encode(value).decode()}"
            for key, value in options.items()
        ]
        values["options"] = msgspec.to_builtins(parse_options(game, pairs))
    values.setdefault("players", game.default_players)
    values["method"] = str(values["method"]).lower()
    values["field"] = house_player(str(values.get("field", default_bot(game))).lower())
    if values["method"] not in ("duplicate", "rotation"):
        raise fault("method: it is duplicate or rotation")
    return _convert(values, Terms)


def _convert(value: object, kind: type[T], *keys: str) -> T:
    """Check a value against its type. A table's values are checked first, to name the key."""
    if isinstance(value, dict) and isinstance(kind, type):
        for key, field_type in get_type_hints(kind, include_extras=True).items():
            if key in value:
                _convert(value[key], field_type, *keys, key)
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise fault(f"{'.'.join(keys)}: {printable(str(error), 200)}") from None


def _plays_hand_ins(value: object) -> bool:
    if str(value).lower() not in ("false", "true", "start", "deadline"):
        raise fault("submissions: write true, for each student to play by their hand-in")
    return str(value).lower() != "false"


def _scheme(table: object) -> Scheme | None:
    if table is None:
        return None
    with prefix_errors("marks"):
        values = tidy_keys(table, Scheme.__struct_fields__)
        if isinstance(bands := values.get("bands"), list):
            values["bands"] = [tidy_keys(band, Band.__struct_fields__) for band in bands]
    scheme, house = _convert(values, Scheme, "marks"), house_bot_names()

    def spelled(name: str) -> str:
        return name.strip().lower() if name.strip().lower() in house else name.strip()

    bands = [
        replace(
            band, above=band.above and spelled(band.above), level=band.level and spelled(band.level)
        )
        for band in scheme.bands
    ]
    scale = {spelled(name): mark for name, mark in scheme.scale.items()}
    return replace(scheme, bands=bands, scale=scale)


def _seed(seed: object) -> str | None:
    if seed is not None and (type(seed) not in (int, str) or len(str(seed)) > 64):
        raise fault("seed: it is a whole number, or a text of up to 64 characters")
    return None if seed is None else str(seed)
