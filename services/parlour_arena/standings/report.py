"""Standings as one page of HTML, with no script and nothing to fetch."""

from collections.abc import Sequence

from parlour._text.templates import render_template
from parlour.messages.arena import Standings
from parlour_arena.standings import text as standings_text
from parlour_arena.standings.chart import Chart


def to_html(tournaments: Sequence[Standings]) -> str:
    name = tournaments[0].tournament.terms.name if len(tournaments) == 1 else "Standings"
    return render_template(
        "parlour_arena",
        "report.html",
        title=name,
        tournaments=tournaments,
        text=standings_text,
        Chart=Chart,
    )
