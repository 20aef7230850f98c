"""From standings to marks. Each entrant is tested against the reference entrants. No I/O."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour._protocol.names import is_player
from parlour._protocol.violations import ABSENT, CRASH
from parlour._text import plural
from parlour._text.numbers import number_format
from parlour.messages.arena import Standing, Standings
from parlour.messages.marks import Band, Mark, Participation, Scheme
from parlour_course.marks.scheme import check_scheme, references, scheme_fault

BORDER: Final = 0.25
"""A case is near a border if moving its interval by this share of its radius changes the mark."""

_REASONS: Final[dict[Participation, str]] = {
    "absent": "absent from every game",
    "failed": "the bot failed to load",
    "missing": "nothing was handed in",
}


class _Lead(NamedTuple):
    mean: float
    low: float
    high: float

    def shifted(self, share: float) -> "_Lead":
        step = share * (self.high - self.low) / 2
        return _Lead(self.mean + step, self.low + step, self.high + step)


def marks(result: Standings, scheme: Scheme) -> list[Mark]:
    """Return a mark for each entrant, except house bots and the reference entrants."""
    players = {entrant.name: entrant.player for entrant in result.tournament.terms.entrants}
    check_scheme(scheme, players)
    if result.deals < 2:
        raise scheme_fault("they take at least two complete deals")
    marker, unmarked = _Marker(result, scheme), references(scheme)
    rows = (row for row in result.rows if row.name not in unmarked and is_player(players[row.name]))
    return [marker.mark(row, players[row.name]) for row in rows]


def unplayed_mark(mark: Mark, participation: Participation, scheme: Scheme) -> Mark:
    """Return the mark of an entrant whose bot was absent, failed or missing."""
    return replace(
        mark,
        mark=getattr(scheme, participation),
        participation=participation,
        reason=_REASONS[participation],
        is_borderline=False,
    )


class _Marker:
    def __init__(self, result: Standings, scheme: Scheme) -> None:
        self._result, self._scheme = result, scheme
        self._rows = {row.name: row for row in result.rows}
        self._reruns = {
            change.entrant.name: change.rerun for change in result.amendments if change.entrant
        }
        self._leads: dict[tuple[str, str], _Lead] = {}
        for pair in result.pairs:
            if pair.interval:
                low, high = pair.interval
                self._leads[pair.first, pair.second] = _Lead(pair.lead, low, high)
                self._leads[pair.second, pair.first] = _Lead(-pair.lead, -high, -low)

    def mark(self, row: Standing, player: str) -> Mark:
        participation = self._participation(row)
        if participation != "played":
            mark, is_borderline = getattr(self._scheme, participation), False
            reasons = [_REASONS[participation]]
        elif self._scheme.bands:
            band, *nearby = (self._band(row.name, shift) for shift in (0, -BORDER, BORDER))
            mark = band.mark if band else self._scheme.least
            is_borderline = nearby != [band, band]
            reasons = [_band_text(band), *self._lead_texts(row.name)]
        else:
            mark, is_borderline = self._on_scale(row)
            ends = (f"{name} at {value:g}" for name, value in self._scheme.scale.items())
            reasons = [f"on a scale with {' and '.join(ends)}", *self._lead_texts(row.name)]
        if participation == "played" and row.forfeits:
            reasons.append(f"forfeited {plural(sum(row.forfeits.values()), 'game')}")
        return Mark(
            name=row.name,
            player=player,
            mark=mark,
            participation=participation,
            reason="; ".join(reasons),
            is_borderline=is_borderline,
            tournament=self._reruns.get(row.name) or self._result.tournament.id,
        )

    def _participation(self, row: Standing) -> Participation:
        hand_in = self._result.tournament.hand_ins.get(row.name)
        if hand_in and hand_in.version is None:
            return "failed" if hand_in.has_failed else "missing"
        if row.forfeits.get(ABSENT) == row.games:
            return "absent"
        has_only_crashed = sum(row.forfeits.get(code, 0) for code in (CRASH, ABSENT)) == row.games
        return "failed" if has_only_crashed and not row.moves else "played"

    def _band(self, name: str, shift: float) -> Band | None:
        """Return the highest band reached. Every lower band must be reached too, so that a very
        wide interval does not count as level with the best."""
        reached = None
        for band in sorted(self._scheme.bands, key=lambda band: band.mark):
            if reference := band.above or band.level:
                lead = self._leads.get((name, reference))
                lead = lead and lead.shifted(shift)
                if lead is None or not (lead.low > 0 if band.above else lead.high >= 0):
                    break
            reached = band
        return reached

    def _on_scale(self, row: Standing) -> tuple[float, bool]:
        """Return a mark, and whether the row's interval is wider than the whole scale."""
        (first, low), (second, high) = self._scheme.scale.items()
        start, span = self._rows[first].mean, self._rows[second].mean - self._rows[first].mean
        gap = self._leads.get((first, second))
        if gap is None or gap.low <= 0 <= gap.high:
            raise scheme_fault(
                f"{first} and {second} are not clearly apart, so they make no scale; play more "
                "deals, or mark by `bands`"
            )
        mark = low + (high - low) * (row.mean - start) / span
        is_unsure = row.interval is None or row.interval[1] - row.interval[0] > abs(span)
        return round(min(self._scheme.most, max(self._scheme.least, mark)), 1), is_unsure

    def _lead_texts(self, name: str) -> Iterator[str]:
        for reference in references(self._scheme):
            if lead := self._leads.get((name, reference)):
                shown = number_format(self._result.measure, (lead.high - lead.low) / 2, signed=True)
                yield (
                    f"lead over {reference} {shown(lead.mean)} "
                    f"({shown(lead.low)} to {shown(lead.high)})"
                )


def _band_text(band: Band | None) -> str:
    if band is None:
        return "reached no band"
    if band.above:
        return f"clearly above {band.above}"
    return f"at least level with {band.level}" if band.level else "played"
