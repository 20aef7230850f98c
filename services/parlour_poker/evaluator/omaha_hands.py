"""Decides whether the hands of a spot are Omaha hands, and reads their cards if they are."""

import re
from collections.abc import Sequence
from typing import Final

from parlour_poker.evaluator.cards import OMAHA_HOLE, Cards, card_name, parse_cards, plain
from parlour_poker.evaluator.range_text import CARD
from parlour_poker.evaluator.ranges import RANDOM

_AROUND: Final = " \t\r\n,;()[]{}'\""
_TOGETHER: Final = re.compile(rf"(?:{CARD}[-/|]?){{2}}\w[\w/|-]*")
_APART: Final = re.compile(rf"""{CARD}(?:[\s,;'"]+{CARD}){{3,4}}""")


def omaha_holes(hands: Sequence[str | list[int]]) -> list[list[int]] | None:
    """Return each player's cards (empty for `random`), or None if these are hands of hold'em.

    Four cards that are written apart are also a range of two hands, so the other hands decide.
    """
    words = [plain(hand).strip(_AROUND) if isinstance(hand, str) else "" for hand in hands]
    holes = {
        player: _cards(hand, word)
        for player, (hand, word) in enumerate(zip(hands, words, strict=True))
        if word not in RANDOM
    }
    sizes = {
        player: len(hole) or 2
        for player, hole in holes.items()
        if not (len(hole) == 4 and _APART.fullmatch(words[player]))
    }
    if holes and not sizes:
        raise _doubt(next(iter(holes.values())))
    if odd := set(sizes.values()) - {2, *OMAHA_HOLE}:
        raise ValueError(f"2 cards are needed, not {min(odd)}; or 4 or 5 for Omaha")
    if set(sizes.values()) <= {2}:
        return None
    (first, size), *others = ((player, len(hole) or 2) for player, hole in holes.items())
    for player, other in others:
        if other != size:
            raise ValueError(
                f"the hands differ in size: hand {first + 1} has {size} cards, and hand "
                f"{player + 1} has {other}. In Omaha each is four cards, or each five, or random"
            )
    return [holes.get(player, []) for player in range(len(hands))]


def _cards(hand: Cards, word: str) -> list[int]:
    """Read the cards of a hand, or return an empty list if the text can only be a range."""
    if not isinstance(hand, str):
        return parse_cards(hand)
    if _APART.fullmatch(word):
        names = re.findall(CARD, word)
        return [] if len(set(names)) < len(names) == 4 else parse_cards(names)
    return parse_cards(word) if _TOGETHER.fullmatch(word) else []


def _doubt(cards: list[int]) -> ValueError:
    a, b, c, d = map(card_name, cards)
    return ValueError(
        f"'{a} {b} {c} {d}' could be one hand of Omaha, or a range of two hands of hold'em: "
        f"write {a}{b}{c}{d} or {a}{b},{c}{d}"
    )
