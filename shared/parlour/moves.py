"""A move is a line of text, such as `KH` or `raise 120`. Legal moves come in three shapes."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeAlias

import msgspec


class Pick(msgspec.Struct, frozen=True, tag="pick", tag_field="type"):
    """The moves made of `verb`, all of `fixed`, and any `count` cards of `among`."""

    verb: str
    fixed: tuple[str, ...]
    count: int
    among: tuple[str, ...]

    def move(self, chosen: Iterable[str]) -> str:
        return " ".join((self.verb, *self.fixed, *chosen))


class Amount(msgspec.Struct, frozen=True, tag="amount", tag_field="type"):
    """The moves made of `verb` and a whole number from `least` to `most`."""

    verb: str
    least: int
    most: int

    def move(self, amount: int) -> str:
        return f"{self.verb} {amount}"


Legal: TypeAlias = str | Pick | Amount
"""An entry of the legal moves: a move, a `Pick` or an `Amount`."""


def random_move(legal: Sequence[Legal], rng: Random) -> str:
    """One entry of `legal` at random, and then one of the moves that it stands for."""
    choice = legal[int(rng.random() * len(legal))]
    if isinstance(choice, str):
        return choice
    if isinstance(choice, Pick):
        return choice.move(rng.sample(choice.among, choice.count))
    return choice.move(rng.randint(choice.least, choice.most))
