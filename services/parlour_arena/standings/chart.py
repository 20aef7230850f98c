"""The geometry of the report's chart of means and intervals, in pixels."""

from math import ceil, floor, log10
from typing import NamedTuple

from parlour._statistics.standings_text import format_of
from parlour.messages.arena import Interval, Standings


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
        self.ticks = []
        for value in values:
            label = f"{100 * value:zg} %" if standings.measure == "wins" else f"{value:z,g}"
            self.ticks.append((self._x(value), label))
        self.bars = [
            Bar(
                row.name,
                shown(row.mean),
                self._x(row.interval[0] if row.interval else row.mean),
                self._x(row.mean),
                self._x(row.interval[1] if row.interval else row.mean),
                off_scale=(row.mean > self._most) - (row.mean < self._least),
                forfeited=bool(row.forfeits),
                apart=row.apart,
            )
            for row in standings.rows
        ]

    def _x(self, value: float) -> float:
        share = min(1, max(0, (value - self._least) / (self._most - self._least)))
        return round(self.left + share * (self.right - self.left), 1)


def _range(standings: Standings) -> Interval:
    """The range to show. Entrants who forfeited are left out if most did not, since a forfeit's
    score would dwarf the others."""
    clean = [row for row in standings.rows if not row.forfeits]
    rows = clean if len(clean) >= max(2, len(standings.rows) / 2) else standings.rows
    ends = [end for row in rows for end in row.interval or [row.mean]]
    low, high = min(ends), max(ends)
    return (low, high) if high - low > 1e-6 else (low - 1, high + 1)


def _ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / 7
    steps = (factor * 10 ** floor(log10(rough)) for factor in (1, 2, 5, 10))
    step = next(step for step in steps if step >= rough)
    return [round(step * n, 9) for n in range(floor(low / step), ceil(high / step) + 1)]
