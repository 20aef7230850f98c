"""Which deals count for each entrant, and what each is worth.

An entrant must never gain by a forfeit. So a forfeit counts as the worst score, and the game still
counts for the opponents: otherwise a bot could wipe out their wins by crashing when it is behind.
The one exception is an entrant who forfeits every game. That entrant is last whatever happens, so
its games can be left out for its opponents.
"""

from collections.abc import Sequence, Set
from typing import Final

import numpy as np
from numpy.typing import NDArray

from parlour._statistics.intervals import Floats
from parlour._text import plural
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.standings.measure import Measure

Deals = Sequence[Sequence[Outcome]]

MAX_SHARE_LEFT_OUT: Final = 0.5


def counted_values(
    deals: Deals, entrants: int, measure: Measure, *, relative: bool
) -> tuple[Floats, list[str]]:
    """Return a value for each entrant and deal, and notes that say which deals were left out.

    A greater value is better. A deal that does not count for an entrant has NaN.
    """
    values = all_values(deals, entrants, measure, relative=relative)
    games = [game for games in deals for game in games]
    finishers = {
        entrant
        for game in games
        for seat, entrant in enumerate(game.seats)
        if entrant is not None and seat not in game.forfeits
    }
    forfeiters = {entrant for game in games for entrant in game.seats if entrant is not None}
    forfeiters -= finishers
    if not forfeiters or not finishers:
        return values, []
    left_out = _deals_against(forfeiters, deals, entrants)
    who = f"{plural(len(forfeiters), 'entrant')} forfeited every deal"
    if left_out[list(finishers)].mean() > MAX_SHARE_LEFT_OUT:
        return values, [
            f"{who}. Too few deals are free of them, so their opponents are judged on every deal, "
            "as it was played on without them."
        ]
    left_out[left_out.all(axis=1)] = False  # such an entrant is judged on what there is
    values[left_out] = np.nan
    return values, [f"{who}. A deal against one of them does not count for the opponent."]


def all_values(deals: Deals, entrants: int, measure: Measure, *, relative: bool) -> Floats:
    """In duplicate, a value is the seat's result less that of the same seat at the other tables."""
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


def _deals_against(forfeiters: Set[int], deals: Deals, entrants: int) -> NDArray[np.bool_]:
    """For each other entrant and each deal, whether it sat at a table with one of `forfeiters`."""
    met = np.zeros((entrants, len(deals)), dtype=np.bool_)
    for deal, games in enumerate(deals):
        for game in games:
            seated = {entrant for entrant in game.seats if entrant is not None}
            if seated & forfeiters:
                met[list(seated - forfeiters), deal] = True
    return met
