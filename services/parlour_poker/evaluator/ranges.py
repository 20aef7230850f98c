"""Ranges of hole cards, as players write them: `QQ+, ATs+, A5s-A2s:0.5, AhKh, 15%`."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Final, TypeAlias

from parlour_poker.evaluator.cards import ACE, DECK, RANKS, parse_hand, plain
from parlour_poker.evaluator.range_text import CARD, NUMBER, terms

Combo: TypeAlias = tuple[int, int]
"""Two hole cards, the higher one first."""

MAX_RANGE_TEXT: Final = 40_000
MAX_NAMED: Final = 10_000
"""A range may name this many combos. A combo that is named twice counts twice."""
RANDOM: Final = ("random", "any")

_RANKS: Final = RANKS.lower()
_EVERY_COMBO: Final = tuple(combinations(reversed(DECK), 2))
_SHAPE: Final = r"([2-9tjqka])([2-9tjqka])([so]?)"
_SHAPES: Final = re.compile(rf"{_SHAPE}(?:(\+)|-{_SHAPE})?")
_CARDS: Final = re.compile(rf"(?:{CARD}-?)+")
_TOP: Final = re.compile(rf"(?:({NUMBER})%?-)?({NUMBER})%")

_BEST_FIRST: Final = """
    AA KK QQ JJ TT 99 88 AKs 77 AQs AJs AKo ATs AQo AJo KQs 66 A9s ATo KJs A8s KTs KQo A7s A9o KJo
    55 QJs K9s A5s A6s A8o KTo QTs A4s A7o K8s A3s QJo K9o A5o A6o Q9s K7s JTs A2s QTo 44 A4o K6s
    K8o Q8s A3o K5s J9s Q9o JTo K7o A2o K4s Q7s K6o K3s T9s J8s 33 Q6s Q8o K5o J9o K2s Q5s T8s K4o
    J7s Q4s Q7o T9o J8o K3o Q6o Q3s 98s T7s J6s K2o 22 Q2s Q5o J5s T8o J7o Q4o 97s J4s T6s J3s Q3o
    98o 87s T7o J6o 96s J2s Q2o T5s J5o T4s 97o 86s J4o T6o 95s T3s 76s J3o 87o T2s 85s 96o J2o T5o
    94s 75s T4o 93s 86o 65s 84s 95o T3o 92s 76o 74s T2o 54s 85o 64s 83s 94o 75o 82s 73s 93o 65o 53s
    63s 84o 92o 43s 74o 72s 54o 64o 52s 62s 83o 42s 82o 73o 53o 63o 32s 43o 72o 52o 62o 42o 32o
"""
HAND_ORDER: Final = _BEST_FIRST.split()
"""The 169 kinds of starting hand, by their exact equity against one random hand."""


def parse_range(text: str) -> dict[Combo, float]:
    """Map each pair of cards (the higher first) to its weight. Later terms override earlier."""
    if len(text) > MAX_RANGE_TEXT:
        raise ValueError(f"a range is at most {MAX_RANGE_TEXT:,} characters")
    weights: dict[Combo, float] = {}
    named = 0
    for hands, weight in terms(text):
        combos = _combos(hands)
        if (named := named + len(combos)) > MAX_NAMED:
            raise ValueError(f"a range names at most {MAX_NAMED:,} pairs of cards")
        weights.update(dict.fromkeys(combos, 1.0 if weight is None else weight))
    if not any(weights.values()):
        raise ValueError(f"the range {text[:40]!r} is empty")
    return {combo: weight for combo, weight in weights.items() if weight}


def _combos(term: str) -> Sequence[Combo]:
    if match := _TOP.fullmatch(term):
        return _top_share(*sorted((float(match[1] or 0), float(match[2]))))
    if (hands := plain(term)) in RANDOM:
        return _EVERY_COMBO
    if _CARDS.fullmatch(hands):
        cards = parse_hand(hands, 2)
        return [(max(cards), min(cards))]
    if match := _SHAPES.fullmatch(hands):
        kind, plus, last_kind = match[3], match[4], match[7]
        first = _ranks(match[1], match[2])
        last = _top(*first) if plus else _ranks(match[5], match[6]) if match[5] else first
        steps = _steps(*sorted((first, last)))
        if steps and last_kind in (None, "", kind) and not (kind and first[0] == first[1]):
            return [combo for high, low in steps for combo in _suits(high, low, kind)]
    raise ValueError(
        f"unknown hand {term[:40]!r}: write AhKh, QQ+, ATs+, A5s-A2s, KQo, 15% or random"
    )


def _top_share(least: float, most: float) -> list[Combo]:
    """Return the kinds of hand between two percentiles. A tiny top share still gets the aces."""
    if most > 100:
        raise ValueError(f"the top share of hands is at most 100%, not {most:g}%")
    kinds = [kind for middle, kind in _in_order() if least < middle <= most]
    if not kinds and least == 0 < most:
        kinds = [_in_order()[0][1]]
    return [combo for kind in kinds for combo in kind]


@cache
def _in_order() -> list[tuple[float, Sequence[Combo]]]:
    kinds, better = [], 0
    for combos in map(_combos, HAND_ORDER):
        kinds.append((100 * (better + len(combos) / 2) / len(_EVERY_COMBO), combos))
        better += len(combos)
    return kinds


def _ranks(one: str, other: str) -> tuple[int, int]:
    ranks = _RANKS.index(one), _RANKS.index(other)
    return max(ranks), min(ranks)


def _top(high: int, low: int) -> tuple[int, int]:
    """Where `+` ends: a pair rises to aces, and otherwise the kicker rises."""
    return (ACE, ACE) if high == low else (high, high - 1)


def _steps(least: tuple[int, int], most: tuple[int, int]) -> list[tuple[int, int]]:
    """List the hands from `least` to `most`, which share their top card or their gap."""
    (high, low), (last_high, last_low) = least, most
    if high - low == last_high - last_low:
        return [(high + step, low + step) for step in range(last_low - low + 1)]
    if high == last_high != last_low:
        return [(high, kicker) for kicker in range(low, last_low + 1)]
    return []


def _suits(high: int, low: int, kind: str) -> list[Combo]:
    return [
        (4 * high + one, 4 * low + other)
        for one in range(4)
        for other in range(one if high == low else 4)
        if kind != ("o" if one == other else "s")
    ]
