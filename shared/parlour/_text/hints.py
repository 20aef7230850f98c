"""Telling a beginner which legal move they may have meant."""

import re
from collections.abc import Sequence
from typing import Final

from parlour._text import printable
from parlour.moves import Amount, Legal, Pick

_SUITS: Final = str.maketrans("♣♦♥♠", "cdhs")


def resemblance(move: str, legal: Sequence[Legal]) -> str:
    """Return a sentence that names the legal move which `move` resembles, or else no text."""
    plain = _plain(move)
    for entry in legal:
        if (meant := _meant(move, plain, entry)) and meant != move:
            return f" The move '{printable(move, 60)}' resembles the legal move '{meant}'."
    return ""


def _meant(move: str, plain: str, entry: Legal) -> str | None:
    if isinstance(entry, Amount):
        pattern = rf"\W*(?:{re.escape(entry.verb)}|bet)\D{{0,5}}(\d{{1,12}})(\.\d*)?\W*"
        found = re.fullmatch(pattern, move, re.IGNORECASE)
        return entry.move(min(entry.most, max(entry.least, int(found[1])))) if found else None
    if isinstance(entry, Pick):
        cards = {_plain(card): card for card in (*entry.fixed, *entry.among)}
        typed = map(_plain, re.split(r"[\s,]+", move))
        words = [word for word in typed if word not in ("", _plain(entry.verb))]
        chosen = [cards[word] for word in dict.fromkeys(words) if word in cards]
        is_whole = len(chosen) == len(words) == len(entry.fixed) + entry.count
        return " ".join((entry.verb, *chosen)) if is_whole and {*entry.fixed} <= {*chosen} else None
    wanted = _plain(entry)
    forms = [wanted, f"play{wanted}"]
    if len(wanted) == 2:  # a card, which may have been written suit first
        forms.append(wanted[::-1])
    elif " " in entry:  # the verb may have been left out
        forms.append(_plain(entry.partition(" ")[2]))
    return entry if plain in forms else None


def _plain(text: str) -> str:
    """Drop case, spaces and punctuation, but keep a number's sign. A ten becomes `t`."""
    kept = "".join(re.findall(r"-(?=\d)|[^\W_]", text.translate(_SUITS).casefold()))
    return re.sub(r"10(?=[cdhs]$)|(?<=^[cdhs])10$", "t", kept)
