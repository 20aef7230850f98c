"""Standings as one page of HTML, with no script and nothing to fetch."""

from collections.abc import Sequence
from typing import NamedTuple

from parlour._templates import render_template
from parlour.messages.arena import Standings
from parlour_arena.chart import Chart
from parlour_arena.standings_text import cells, meaning, title


class _Section(NamedTuple):
    title: str
    facts: str
    meaning: str
    chart: Chart | None
    headings: list[str]
    rows: list[list[str]]


def to_html(tournaments: Sequence[Standings]) -> str:
    name = tournaments[0].tournament.terms.name if len(tournaments) == 1 else "Standings"
    sections = map(_section, tournaments)
    return render_template("parlour_arena", "report.html", title=name, sections=sections)


def _section(standings: Standings) -> _Section:
    tournament = standings.tournament
    options = "".join(f", {key} = {value}" for key, value in tournament.terms.options.items())
    facts = f"{tournament.played:,} games from {tournament.opened:%Y-%m-%d %H:%M} UTC{options}"
    chart, table = (Chart(standings), cells(standings)) if standings.rows else (None, ([], []))
    return _Section(title(standings), facts[:300], meaning(standings), chart, *table)
