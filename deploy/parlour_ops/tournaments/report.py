"""Standings as one page of HTML, with no script and nothing to fetch."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from math import ceil, floor, log10
from string import Template
from typing import Final

from parlour.messages.arena import Interval, Standings
from parlour_ops.tournaments.standings import cells, format_of, meaning, title

WIDTH: Final = 760
NAMES: Final = 180
MARGIN: Final = 36
ROW: Final = 24


def to_html(tournaments: Sequence[Standings]) -> str:
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    name = tournaments[0].tournament.terms.name if len(tournaments) == 1 else "Standings"
    sections = (line for standings in tournaments for line in _section(standings))
    return page.substitute(title=escape(name), sections="\n".join(sections))


def _section(standings: Standings) -> Iterator[str]:
    tournament = standings.tournament
    options = "".join(f", {key} = {value}" for key, value in tournament.terms.options.items())
    facts = f"{tournament.played:,} games from {tournament.opened:%Y-%m-%d %H:%M} UTC{options}"
    yield f"<section><h2>{escape(title(standings))}</h2><p class=aside>{escape(facts[:300])}</p>"
    if standings.rows:
        yield f"<p>{escape(meaning(standings))}</p>"
        yield from _chart(standings)
        yield from _table(standings)
    yield "</section>"


def _table(standings: Standings) -> Iterator[str]:
    headings, rows = cells(standings)
    kinds = [" class=number" if heading.endswith(">") else "" for heading in headings]

    def line(tag: str, texts: Sequence[str]) -> str:
        pairs = zip(kinds, texts, strict=True)
        return "".join(f"<{tag}{kind}>{escape(text)}</{tag}>" for kind, text in pairs)

    yield "<div class=wide><table><thead>"
    yield f"<tr>{line('th', [heading.rstrip('>') for heading in headings])}</tr></thead><tbody>"
    for standing, row in zip(standings.rows, rows, strict=True):
        yield f"<tr{' class=apart' if standing.apart else ''}>{line('td', row)}</tr>"
    yield "</tbody></table></div>"


def _chart(standings: Standings) -> Iterator[str]:
    shown, bottom = format_of(standings), ROW * len(standings.rows)
    ticks = _ticks(*_range(standings))

    def x(value: float) -> float:
        share = min(1, max(0, (value - ticks[0]) / (ticks[-1] - ticks[0])))
        return round(NAMES + share * (WIDTH - NAMES - MARGIN), 1)

    yield f'<svg viewBox="0 0 {WIDTH} {bottom + ROW}" role="img">'
    yield "<title>Each entrant's mean, with its 95 % interval</title>"
    for tick in ticks:
        label = f"{100 * tick:zg} %" if standings.measure == "wins" else f"{tick:z,g}"
        yield f'<path class="grid" d="M{x(tick)} 0V{bottom}"/>'
        yield f'<text class="tick" x="{x(tick)}" y="{bottom + ROW / 2}">{label}</text>'
    for number, row in enumerate(standings.rows):
        y, (low, high) = ROW * (number + 0.5), row.interval or (row.mean, row.mean)
        name = row.name if len(row.name) <= 22 else row.name[:21] + "…"
        yield f'<g class="{"forfeited" if row.forfeits else "entrant"}">'
        yield f"<title>{escape(row.name)}: {shown(row.mean)}</title>"
        yield f'<text class="name" x="{NAMES - 14}" y="{y}">{escape(name)}</text>'
        yield f'<path class="interval" d="M{x(low)} {y}H{x(high)}"/>'
        if ticks[0] <= row.mean <= ticks[-1]:
            yield f'<circle cx="{x(row.mean)}" cy="{y}" r="4.5"/></g>'
        else:
            turn = 8 if row.mean < ticks[0] else -8
            yield f'<path class="beyond" d="M{x(row.mean)} {y}l{turn} -5v10z"/></g>'
        if row.apart:
            yield f'<path class="gap" d="M0 {y + ROW / 2}H{WIDTH}"/>'
    yield "</svg>"


def _range(standings: Standings) -> Interval:
    """Of those who did not forfeit, if they are many: the floor would squeeze them into a dot."""
    clean = [row for row in standings.rows if not row.forfeits]
    rows = clean if len(clean) >= max(2, len(standings.rows) / 2) else standings.rows
    ends = [end for row in rows for end in row.interval or [row.mean]]
    low, high = min(ends), max(ends)
    return (low, high) if high - low > 1e-6 else (low - 1, high + 1)


def _ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / 7
    step = next(it for it in (n * 10 ** floor(log10(rough)) for n in (1, 2, 5, 10)) if it >= rough)
    return [round(step * n, 9) for n in range(floor(low / step), ceil(high / step) + 1)]
