"""The main pot, the side pots, and how one is split."""

from collections.abc import Sequence

import msgspec


class Pot(msgspec.Struct, gc=False):
    amount: int
    seats: tuple[int, ...]
    """The seats that can win it, from the button's left."""


def layer(staked: Sequence[int], live: Sequence[int], dead: int) -> list[Pot]:
    """Return the pots, the main one first. A seat wins at most its own stake from each other."""
    *lower, top = sorted({staked[seat] for seat in live})
    pots, below = [], 0
    for level in (*lower, top):
        held = staked if level == top else [each if each < level else level for each in staked]
        if amount := dead + sum(held) - below:
            pots.append(Pot(amount, tuple([seat for seat in live if staked[seat] >= level])))
            below += amount
    return pots


def split(amount: int, winners: int) -> tuple[int, ...]:
    """Equal shares, with the odd chips one each to the first winners."""
    share, odd = divmod(amount, winners)
    return (share + 1,) * odd + (share,) * (winners - odd)
