"""Reads and writes PHH files, which are TOML. A `.phh` has one hand, and a `.phhs` has many."""

import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any, Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour._text import printable

MAX_BYTES: Final = 32 << 20

_SAMPLE_BYTES: Final = 4096
_PHH: Final = re.compile(r"""^[ \t]*variant[ \t]*=[ \t]*["']""", re.MULTILINE)
_CARD_ROOM: Final = re.compile(
    r"^[ \t]*(\*+ ?(HOLE CARDS|PRE-FLOP|Dealing down cards|.{0,20}Hand History)|Seat \d+ ?: \S"
    r"|(PokerStars|Poker|Full Tilt|Winamax|Ignition|Bovada)\b.{0,60}(Hand|Game) ?(Id: )?#"
    r'|<session\b|\{?[ \t]*"ohh" ?:)',
    re.MULTILINE | re.IGNORECASE,
)


class History(msgspec.Struct, frozen=True, kw_only=True):
    """The fields of one hand that Parlour uses. Lists are by player, from the button's left."""

    variant: str
    ante_trimming_status: bool = False
    antes: list[Decimal] | None = None
    blinds_or_straddles: list[Decimal] | None = None
    min_bet: Decimal | None = None
    starting_stacks: list[Decimal] | None = None
    actions: list[str] | None = None
    table: str | int | None = None
    hand: str | int | None = None
    seats: list[int] | None = None
    seat_count: int | None = None
    players: list[str] | None = None
    finishing_stacks: list[Decimal] | None = None

    def to_toml(self) -> str:
        # For these types, JSON's notation is also TOML's.
        encode = msgspec.json.Encoder(decimal_format="number").encode
        return "".join(
            f"{key} = {msgspec.json.format(encode(value), indent=0).decode()}\n"
            for key, value in msgspec.structs.asdict(self).items()
            if value is not None
        )


def is_phh(path: Path) -> bool:
    return path.suffix.lower() in (".phh", ".phhs")


def holds_hands(path: Path) -> bool:
    """Whether an existing file is one of poker hands, by its name or else by how it begins."""
    if is_phh(path) or not path.is_file():  # a pipe can be read only once
        return is_phh(path)
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES).decode("utf-8-sig", errors="ignore")
    return bool(_PHH.search(start)) or _is_card_rooms(start)


def _is_card_rooms(text: str) -> bool:
    return bool(_CARD_ROOM.search(text[:_SAMPLE_BYTES].replace("\0", "").lstrip("\ufffd")))


def dumps(histories: Iterable[History]) -> str:
    """The text of a `.phhs` file."""
    return "\n".join(
        f"[{number}]\n{history.to_toml()}" for number, history in enumerate(histories, 1)
    )


def read_histories(path: Path | str) -> list[History]:
    """Read the hands of a `.phh` or `.phhs` file. Use `check` to see whether they are legal."""
    with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ParlourError(ErrorCode.TOO_LARGE, f"{path} is longer than {MAX_BYTES >> 20} MiB")
    try:
        document = tomllib.loads(content, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        if _is_card_rooms(content):
            raise fault(
                f"{path} is a hand history in a card room's own format, and Parlour reads only "
                "PHH; convert it to a .phh or .phhs file first, as pokerkit's HandHistory can"
            ) from None
        raise fault(f"{path} is not TOML, as PHH must be: {printable(str(error), 200)}") from None
    if not all(isinstance(value, dict) for value in document.values()):
        return [_converted(document, str(path))]
    return [
        _converted(fields, f"{path}, [{printable(name, 40)}]") for name, fields in document.items()
    ]


def fault(message: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_HISTORY, message)


def _converted(fields: dict[str, Any], place: str) -> History:
    try:
        return msgspec.convert(fields, History)
    except msgspec.ValidationError as error:
        raise fault(f"{place} is not a hand history: {printable(str(error), 200)}") from None
