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
from parlour_course.marks.scheme import (
    check_scheme,
    deducted,
    is_lower_better,
    references,
    scheme_fault,
)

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

    @property
    def radius(self) -> float:
        return (self.high - self.low) / 2

    def shifted(self, share: float) -> "_Lead":
        step = share * self.radius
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
    value, reason = getattr(scheme, participation), _REASONS[participation]
    if value == 0 and is_lower_better(scheme):  # the default would be the best mark of all
        reason += f", and the scheme has yet to give a mark for `{participation}`"
        value, participation = None, "pending"
    return replace(
        mark,
        mark=value,
        participation=participation,
        reason=reason,
        is_borderline=False,
        interval=None,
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
        scheme, owner = self._scheme, self._reruns.get(row.name) or self._result.tournament.id
        mark = Mark(
            name=row.name,
            player=player,
            mark=None,
            participation="played",
            reason="",
            tournament=owner,
        )
        if (participation := self._participation(row)) != "played":
            return unplayed_mark(mark, participation, scheme)
        mark = self._by_bands(mark) if scheme.bands else self._on_scale(mark, row)
        reasons, forfeits = [mark.reason, *self._lead_texts(row.name)], sum(row.forfeits.values())
        if forfeits:
            reasons.append(f"forfeited {plural(forfeits, 'game')}")
        if forfeits and scheme.forfeits and mark.mark is not None:
            amount = scheme.forfeits * forfeits / row.games
            reasons[-1] += f", which costs {amount:.3g} more"
            mark = replace(mark, mark=deducted(mark.mark, amount, scheme))
        return replace(mark, reason="; ".join(reasons))

    def _by_bands(self, mark: Mark) -> Mark:
        band, *nearby = (self._band(mark.name, shift) for shift in (0, -BORDER, BORDER))
        low, high = (self._mark_of(self._band(mark.name, shift)) for shift in (-1, 1))
        return replace(
            mark,
            mark=self._mark_of(band),
            reason=_band_text(band),
            is_borderline=nearby != [band, band],
            interval=(min(low, high), max(low, high)),
        )

    def _mark_of(self, band: Band | None) -> float:
        if band:
            return band.mark
        worst = max(self._scheme.failed, *(each.mark for each in self._scheme.bands))
        return worst if is_lower_better(self._scheme) else self._scheme.least

    def _participation(self, row: Standing) -> Participation:
        hand_in = self._result.tournament.hand_ins.get(row.name)
        if hand_in and hand_in.version is None:
            return "failed" if hand_in.has_failed else "missing"
        if row.forfeits.get(ABSENT) == row.games:
            return "absent"
        has_only_crashed = sum(row.forfeits.get(code, 0) for code in (CRASH, ABSENT)) == row.games
        return "failed" if has_only_crashed and not row.moves else "played"

    def _band(self, name: str, shift: float) -> Band | None:
        """Return the best band reached. Every easier band must be reached too, so that a very
        wide interval does not count as level with the best."""
        reached = None
        is_reversed = is_lower_better(self._scheme)
        for band in sorted(self._scheme.bands, key=lambda band: band.mark, reverse=is_reversed):
            if reference := band.above or band.level:
                lead = self._leads.get((name, reference))
                lead = lead and lead.shifted(shift)
                if lead is None or not (lead.low > 0 if band.above else lead.high >= 0):
                    break
            reached = band
        return reached

    def _on_scale(self, mark: Mark, row: Standing) -> Mark:
        """A mark is near a border if the entrant's interval is wider than the whole scale."""
        scheme = self._scheme
        (first, low), (second, high) = scheme.scale.items()
        start, span = self._rows[first].mean, self._rows[second].mean - self._rows[first].mean
        gap = self._leads.get((first, second))
        if gap is None or gap.low <= 0 <= gap.high:
            raise scheme_fault(
                f"{first} and {second} are not clearly apart, so they make no scale; play more "
                "deals, or mark by `bands`"
            )
        share, interval = (row.mean - start) / span, None
        one, other = self._leads.get((row.name, first)), self._leads.get((row.name, second))
        if one and other and self._result.tournament.terms.method == "alone":
            share = one.mean / ((one.mean - other.mean) or span)  # over the entrant's own deals

        def at(position: float) -> float:
            return round(min(scheme.most, max(scheme.least, low + (high - low) * position)), 1)

        if one and other:
            radius = (abs(1 - share) * one.radius + abs(share) * other.radius) / abs(span)
            ends = at(share - radius), at(share + radius)
            interval = min(ends), max(ends)
        named = (f"{name} at {value:g}" for name, value in scheme.scale.items())
        reason = f"on a scale with {' and '.join(named)}"
        if interval:
            reason += f", where its 95 % interval is {interval[0]:g} to {interval[1]:g}"
        return replace(
            mark,
            mark=at(share),
            reason=reason,
            is_borderline=row.interval is None or row.interval[1] - row.interval[0] > abs(span),
            interval=interval,
        )

    def _lead_texts(self, name: str) -> Iterator[str]:
        for reference in references(self._scheme):
            if lead := self._leads.get((name, reference)):
                shown = number_format(self._result.measure, lead.radius, signed=True)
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
