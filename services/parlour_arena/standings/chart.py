"""The geometry of the report's chart of means and intervals, in pixels."""

from math import ceil, floor, log10
from typing import NamedTuple

from parlour.messages.arena import Interval, Standings
from parlour_arena.standings.text import format_of


class Bar(NamedTuple):
    name: str
    label: str
    low: float
    mean: float
    high: float
    off_scale: int
    """-1 or 1 if the mean lies beyond the left or the right edge."""
    forfeited: bool
    apart: bool


class Chart:
    width, left, right, row = 760, 180, 724, 24

    def __init__(self, standings: Standings) -> None:
        values, shown = _ticks(*_range(standings)), format_of(standings)
        self._least, self._most = values[0], values[-1]
        self.bottom = self.row * len(standings.rows)
        self.ticks = [
            (self._x(it), f"{100 * it:zg} %" if standings.measure == "wins" else f"{it:z,g}")
            for it in values
        ]
        self.bars = [
            Bar(
                it.name,
                shown(it.mean),
                self._x(it.interval[0] if it.interval else it.mean),
                self._x(it.mean),
                self._x(it.interval[1] if it.interval else it.mean),
                off_scale=(it.mean > self._most) - (it.mean < self._least),
                forfeited=bool(it.forfeits),
                apart=it.apart,
            )
            for it in standings.rows
        ]

    def _x(self, value: float) -> float:
        share = min(1, max(0, (value - self._least) / (self._most - self._least)))
        return round(self.left + share * (self.right - self.left), 1)


def _range(standings: Standings) -> Interval:
    """Of those who did not forfeit, if they are many: a forfeit's score would dwarf them."""
    clean = [row for row in standings.rows if not row.forfeits]
    rows = clean if len(clean) >= max(2, len(standings.rows) / 2) else standings.rows
    ends = [end for row in rows for end in row.interval or [row.mean]]
    low, high = min(ends), max(ends)
    return (low, high) if high - low > 1e-6 else (low - 1, high + 1)


def _ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / 7
    step = next(it for it in (n * 10 ** floor(log10(rough)) for n in (1, 2, 5, 10)) if it >= rough)
    return [round(step * n, 9) for n in range(floor(low / step), ceil(high / step) + 1)]
