"""Which deals count for each entrant, and what they count as. No rule here looks at a score.

A deal on which an opponent forfeited is left out, since a substitute or nobody played on. An
entrant's own forfeits always count, with the weight that they have among all its deals.
"""

from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray

from parlour._text import plural
from parlour_arena.intervals import Floats
from parlour_arena.measure import Measure
from parlour_arena.outcome import Outcome

Deals = Sequence[Sequence[Outcome]]


def counted_values(
    deals: Deals, names: Sequence[str], measure: Measure, *, relative: bool
) -> tuple[Floats, list[str]]:
    """By entrant and deal, with NaN where it does not count; and notes that say what was left
    out."""
    values = _values(deals, len(names), measure, relative)
    own, spoilt = _forfeits(deals, len(names), set())
    notes = []
    never_played = {it for it in range(len(names)) if own[it].all()}
    if never_played:  # the luck of their seats must not rank them
        values[list(never_played)] = values[list(never_played)].mean(axis=0)
    playing = [it for it in range(len(names)) if it not in never_played]
    if never_played and playing and spoilt[playing].mean() > 0.5:
        _, spoilt = _forfeits(deals, len(names), never_played)
        notes.append(
            f"{plural(len(never_played), 'entrant')} forfeited every deal. Too few deals "
            "are free of "
            "them, so their games count for their opponents as they were played on without them."
        )
    # An entrant with no clean deal at all is judged on what there is.
    spoilt[(own | spoilt).all(axis=1)] = False
    if (left_out := spoilt & ~own).any():
        notes.append(
            "A deal on which an opponent forfeited does not count; Deals says how many do."
        )
    return _weighted(values, own, left_out), notes


def _values(deals: Deals, entrants: int, measure: Measure, relative: bool) -> Floats:
    """Greater is better. In duplicate it is less what the other tables made of the same seat."""
    totals, games_played = np.zeros((entrants, len(deals))), np.zeros((entrants, len(deals)))
    for deal, games in enumerate(deals):
        marks = [measure.as_played(game) for game in games]
        sums = [sum(column) for column in zip(*marks, strict=True)]
        for game, mark in zip(games, marks, strict=True):
            earned = measure.earned(game)
            for seat, entrant in enumerate(game.seats):
                if entrant is not None:
                    others = (sums[seat] - mark[seat]) / (len(games) - 1) if relative else 0
                    totals[entrant, deal] += measure.sign * (earned[seat] - others)
                    games_played[entrant, deal] += 1
    return totals / np.maximum(games_played, 1)


def _forfeits(
    deals: Deals, entrants: int, ignored: Set[int]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """By entrant and deal: whether it forfeited, and whether an opponent that is not `ignored`
    did."""
    own, spoilt = np.zeros((2, entrants, len(deals)), dtype=np.bool_)
    for deal, games in enumerate(deals):
        for game in games:
            for seat in game.forfeits:
                if (entrant := game.seats[seat]) is not None:
                    own[entrant, deal] = True
                if entrant not in ignored:
                    spoilt[[it for it in game.seats if it not in (None, entrant)], deal] = True
    return own, spoilt


def _weighted(values: Floats, own: NDArray[np.bool_], left_out: NDArray[np.bool_]) -> Floats:
    """The clean deals stand for those that are left out, so that forfeits keep their true share.

    The weights are put into the values, which then have the weighted mean and its variance.
    """
    for row, forfeited, missing in zip(values, own, left_out, strict=True):
        if missing.any():
            weights = np.where(
                forfeited, 1, ~missing * (~forfeited).sum() / (~forfeited & ~missing).sum()
            )
            mean = np.average(row, weights=weights)
            row[:] = np.where(missing, np.nan, mean + weights * (~missing).mean() * (row - mean))
    return values
