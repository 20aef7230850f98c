"""Small functions on text, such as making other people's text safe to show."""

import re

_WORD_START = re.compile(r"(?<!^)(?=[A-Z])")


def printable(text: str, limit: int = 2000) -> str:
    """Cut `text` to `limit` characters, and spell out any that could control a terminal."""
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text[:limit])
    return shown + "…" if len(text) > limit else shown


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
