"""A student's name, which is any text: its order, a key to compare it by, and a login for it."""

import re
import unicodedata
from typing import Final

from parlour._protocol.names import MAX_NAME_BYTES, RESERVED, spelling

_BRACKETS: Final = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SUFFIX: Final = re.compile(r"[JS]r\.?|II|III|IV|Ph\.?D\.?")


def given_first(name: str) -> str:
    """Turn `West, Zoë` into `Zoë West`. A name with any other commas stays as it is."""
    parts = [part.strip() for part in re.split(r",(?![^(\[]*[)\]])", name)]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    names = [part for part in parts if part not in suffixes]
    return ", ".join([f"{names[1]} {names[0]}".strip(), *suffixes]) if len(names) == 2 else name


def name_words(name: str) -> list[str]:
    """Return a name's words, without capitals, accents, punctuation or what is in brackets."""
    text = unicodedata.normalize("NFKD", _without_brackets(name)).casefold().replace(",", " ")
    # The vowel signs of other scripts tell names apart, so only Latin accents go.
    letters = (char for char in re.sub("[\u0300-\u036f]", "", text) if _is_letter(char, " "))
    return "".join(letters).split() or name.split()


def name_key(name: str) -> str:
    """Return a key for a name that is the same whether the given or the family name comes first."""
    return " ".join(sorted(name_words(name)))


def login_for(name: str, number: int = 1) -> str:
    """Return a valid name for an account, or "" if the text has no letter. Namesakes count up."""
    text = re.sub("[\ufe00-\ufe0f\u20e3]", "", spelling(_without_brackets(name)))  # parts of emoji
    text = "".join(char if _is_letter(char, ".'-_") else " " for char in text)
    text = spelling(re.sub(r"^\W+", "", text))
    if text.casefold().startswith(RESERVED):
        text = text.replace(".", "-", 1)
    ending = f" {number}" if number > 1 else ""
    text = text.encode()[: MAX_NAME_BYTES - len(ending)].decode(errors="ignore").rstrip()
    return text and text + ending


def _without_brackets(name: str) -> str:
    return " ".join(_BRACKETS.sub(" ", name).split()) or name


def _is_letter(char: str, others: str) -> bool:
    return char.isalnum() or char in others or unicodedata.category(char)[0] == "M"
