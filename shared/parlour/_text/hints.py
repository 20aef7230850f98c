"""Telling a beginner which legal move they may have meant."""

import re
from collections.abc import Sequence
from typing import Final

from parlour._text import printable
from parlour.moves import Amount, Legal, Pick

_SUITS: Final = str.maketrans("♣♦♥♠", "cdhs")


def resemblance(move: str, legal: Sequence[Legal]) -> str:
    """A sentence that quotes the move and names the legal one that it resembles, or nothing."""
    plain = _plain(move)
    for entry in legal:
        if (meant := _meant(move, plain, entry)) and meant != move:
            return f" The move '{printable(move, 60)}' resembles the legal move '{meant}'."
    return ""


def _meant(move: str, plain: str, entry: Legal) -> str | None:
    if isinstance(entry, Amount):
        found = re.fullmatch(
            rf"\W*(?:{re.escape(entry.verb)}|bet)\D{{0,5}}(\d{{1,12}})(\.\d*)?\W*",
            move,
            re.IGNORECASE,
        )
        return entry.move(min(entry.most, max(entry.least, int(found[1])))) if found else None
    if isinstance(entry, Pick):
        cards = {_plain(card): card for card in (*entry.fixed, *entry.among)}
        words = [
            _plain(word)
            for word in re.split(r"[\s,]+", move)
            if _plain(word) not in ("", _plain(entry.verb))
        ]
        chosen = [cards[word] for word in dict.fromkeys(words) if word in cards]
        is_whole = len(chosen) == len(words) == len(entry.fixed) + entry.count and {
            *entry.fixed
        } <= {*chosen}
        return " ".join((entry.verb, *chosen)) if is_whole else None
    wanted = _plain(entry)
    is_card = len(wanted) == 2  # which may have been written suit first
    forms = (
        (wanted, wanted[::-1])
        if is_card
        else (wanted, *[_plain(entry.partition(" ")[2])] * (" " in entry))
    )
    return entry if plain in forms or plain.removeprefix("play") == wanted else None


def _plain(text: str) -> str:
    """Without case, spaces or punctuation, but for the sign of a number. A ten is `t`."""
    return re.sub(
        r"10(?=[cdhs]$)|(?<=^[cdhs])10$",
        "t",
        "".join(re.findall(r"-(?=\d)|[^\W_]", text.translate(_SUITS).casefold())),
    )
