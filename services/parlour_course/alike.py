"""Which hand-ins play alike, from their answers to one list of positions. No I/O.

Two bots that both keep to a starter agree for that reason alone. So a position where they both
make a starter's move is no evidence, and they must agree in nearly all the other positions.
"""

from collections.abc import Mapping, Sequence
from typing import Final, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

LEAST_SHARE: Final = 0.9
"""Bots play alike if they agree in this share of the positions that are evidence."""
LEAST_AGREED: Final = 30
"""In a class of 2,000, some two bots would agree in fewer positions than this by chance."""

Answers: TypeAlias = Sequence[str | None]
"""A bot's move in each position, or None where it failed."""
_Moves: TypeAlias = NDArray[np.int16]


class Likeness(msgspec.Struct, frozen=True, kw_only=True):
    """A hand-in, and the classmate's bot or the house bot that is most like it."""

    group: int
    """Hand-ins that are alike, if only through another, have the same number."""
    name: str
    other: str
    is_house_bot: bool
    agreed: int
    asked: int
    """The number of positions that both answered. Each had more than one legal move."""
    has_same_files: bool


def find_alike(
    hand_ins: Mapping[str, Answers],
    digests: Mapping[str, str],
    house_bots: Mapping[str, Answers],
    starters: Sequence[Answers],
) -> list[Likeness]:
    """Return at most two rows for each hand-in: one for a classmate, and one for a house bot."""
    if not hand_ins:
        return []
    everyone = _numbered([*starters, *house_bots.values(), *hand_ins.values()])
    plain, house, moves = np.split(everyone, [len(starters), len(starters) + len(house_bots)])
    is_own = [not _keeps_to_starter(row, plain) for row in moves]
    names = [name for name, is_kept in zip(hand_ins, is_own, strict=True) if is_kept]
    others, moves = [*names, *house_bots], np.concatenate([moves[is_own], house])
    files = np.unique([*map(digests.__getitem__, names), *house_bots], return_inverse=True)[1]
    links = np.zeros((len(others), len(others)), bool)
    closest = []
    for at, own in enumerate(moves[: len(names)]):
        agreed, asked, is_alike = _compared(own, moves, plain)
        has_same_files = files == files[at]
        links[at] = is_alike | has_same_files
        links[at, at] = False
        closeness = np.where(links[at], agreed / np.maximum(asked, 1) + 2 * has_same_files, -1)
        for first, part in (0, closeness[: len(names)]), (len(names), closeness[len(names) :]):
            if part.max(initial=-1) >= 0:
                other = first + int(part.argmax())
                closest.append((at, other, int(agreed[other]), int(asked[other])))
    labels, groups = connected_components(links, directed=False)[1], dict[int, int]()
    found = [
        Likeness(
            group=groups.setdefault(labels[at], len(groups) + 1),
            name=names[at],
            other=others[other],
            is_house_bot=other >= len(names),
            agreed=agreed,
            asked=asked,
            has_same_files=bool(files[at] == files[other]),
        )
        for at, other, agreed, asked in closest
    ]
    return sorted(found, key=lambda likeness: likeness.group)


def _numbered(answers: Sequence[Answers]) -> _Moves:
    """Give the moves of each position numbers from 1. No answer is 0."""
    numbers: list[dict[str | None, int]] = [{None: 0} for _ in answers[0]]
    rows = [
        [known.setdefault(move, len(known)) for known, move in zip(numbers, own, strict=True)]
        for own in answers
    ]
    return np.array(rows, np.int16)


def _keeps_to_starter(own: _Moves, starters: _Moves) -> bool:
    answered = np.count_nonzero(own)
    agreed = ((starters == own) & (own > 0)).sum(axis=1).max(initial=0)
    return bool(answered and agreed >= LEAST_SHARE * answered)


def _compared(
    own: _Moves, others: _Moves, starters: _Moves
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.bool_]]:
    """Return how often each other bot agrees, how often both answered, and if they are alike."""
    is_same = (others == own) & (own > 0)
    agreed, asked = is_same.sum(axis=1), ((others > 0) & (own > 0)).sum(axis=1)
    is_alike = agreed >= np.maximum(LEAST_SHARE * asked, LEAST_AGREED)
    for starter in starters:
        near = np.flatnonzero(is_alike)
        evidence = (is_same[near] & (own != starter)).sum(axis=1)
        differed = asked[near] - agreed[near]
        is_alike[near] = evidence >= np.maximum(LEAST_SHARE * (evidence + differed), LEAST_AGREED)
    return agreed, asked, is_alike


def alike_cells(found: Sequence[Likeness]) -> tuple[list[str], list[list[str]]]:
    rows = [
        [
            str(each.group),
            each.name,
            f"the house bot {each.other}" if each.is_house_bot else each.other,
            f"{each.agreed} of {each.asked}",
            "the same" if each.has_same_files else "",
        ]
        for each in found
    ]
    return ["Group>", "Hand-in", "Is most like", "Moves that agree>", "Files"], rows
