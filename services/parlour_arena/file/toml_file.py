"""Reading a TOML file that a person typed. A fault names its line and its likely cause."""

import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Final

from parlour import ErrorCode, ParlourError
from parlour._text import printable

MAX_BYTES: Final = 1 << 20
MAX_KEY_PARTS: Final = 8
MAX_DIGITS: Final = 100

_STRING_OR_COMMENT: Final = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#[^\n]*+""")
_LONG_KEY: Final = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_KEY_PARTS}}}")
_LONG_NUMBER: Final = re.compile(rf"[\da-fA-F_]{{{MAX_DIGITS + 1}}}")
_CAUSES: Final = {
    "[“”‘’„«»]": 'it has a curly quote; type a straight one, "',
    "[\u00a0\u202f\u2007\u200b]": "it has a no-break or invisible space; type a plain one",
    "[–—−]": "it has a long dash; type a plain one, -",
    r"^\s*[\w-]+\s*:": "write key = value, with an equals sign",
    r"=\s*\d+,\d+\s*$": "write a decimal point, not a comma",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true or false in lower case",
    r"=\s*\[?\s*(\d[\d.]*\s*)?[^\W\d]": "text goes in straight quotes",
}
_UNITS: Final = {
    "": 1,
    "ms": 0.001,
    "s": 1,
    "sec": 1,
    "second": 1,
    "m": 60,
    "min": 60,
    "minute": 60,
    "h": 3600,
    "hour": 3600,
}


def read_toml(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise fault(f"a tournament's file is at most {MAX_BYTES >> 20} MiB")
    try:
        text = re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise fault(f"line {line}: not TOML in UTF-8; save the file as UTF-8") from None
    bare = _STRING_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else "_", text)
    for pattern, limit in (
        (_LONG_KEY, f"a key has at most {MAX_KEY_PARTS} parts"),
        (_LONG_NUMBER, f"a number has at most {MAX_DIGITS} digits"),
    ):
        if found := pattern.search(bare):
            line = bare.count("\n", 0, found.start()) + 1
            raise fault(f"line {line}: {limit}")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise fault(_explained(str(error), text.split("\n"), bare.split("\n"))) from None


def _explained(error: str, lines: list[str], bare: list[str]) -> str:
    reason, _, place = error.partition(" (at ")
    found = re.search(r"\d+", place)
    number = int(found[0]) if found else len("\n".join(lines).rstrip().split("\n"))
    line, bare_line = lines[number - 1], bare[number - 1][:500]
    causes = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, bare_line))
    if "\\" in line and re.search("escape|hex", reason, re.IGNORECASE):
        reason = "write a path with /, or in single quotes"
    elif re.search("[“”]", line):
        reason = _CAUSES["[“”‘’„«»]"]
    elif "overwrite" not in reason:
        reason = next(causes, reason)
    return f"line {number}: not TOML: {printable(reason, 200)}: {printable(line.strip(), 60)}"


def tidy_key(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def tidy_keys(table: object, keys: Sequence[str]) -> dict[str, Any]:
    """Accept keys in any case, and with - or _. Refuse an unknown key."""
    if not isinstance(table, dict):
        raise fault(f"must be a table with any of {', '.join(keys)}")
    values: dict[str, Any] = {}
    for typed, value in table.items():
        key = tidy_key(typed)
        if key not in keys:
            close = get_close_matches(key[:100], keys, 1)
            hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}"
            raise fault(f"{printable(typed, 40)}: there is no such key; {hint}")
        if key in values:
            raise fault(f"{key}: it is given twice")
        values[key] = value.strip() if isinstance(value, str) else value
    return values


def seconds(key: str, value: object) -> object:
    """Read a text such as `10s` or `500 ms` as seconds. Leave a number as it is."""
    if not isinstance(value, str):
        return value
    found = re.fullmatch(r"(\d{0,12}[.,]?\d{1,12})\s*([a-z]*)", value.lower())
    unit = found and (found[2] if found[2] in _UNITS else found[2].removesuffix("s"))
    if found is None or unit not in _UNITS:
        raise fault(f'{key}: write seconds as a number, or a time such as "10s", "500ms" or "2min"')
    return float(found[1].replace(",", ".")) * _UNITS[unit]


def fault(reason: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_TOURNAMENT, reason)
