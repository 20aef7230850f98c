"""Standings as files: a spreadsheet, or one page of HTML with no script and nothing to fetch."""

from collections.abc import Sequence

from parlour._statistics import standings_text
from parlour._text.spreadsheet import to_csv
from parlour._text.templates import render_template
from parlour.messages.arena import Standings
from parlour_arena.standings.chart import Chart


def standings_csv(standings: Standings) -> str:
    contracts = sorted({contract for row in standings.rows for contract in row.forfeits})
    headings = "place name mean low high best_place worst_place apart score margin games"
    by_contract = [f"forfeits_{contract}" for contract in contracts]
    rows = []
    for row in standings.rows:
        rank = row.place, row.name, row.mean, *(row.interval or (None, None)), *row.places
        totals = row.score, row.margin, row.games, row.thinking_ms, sum(row.forfeits.values())
        forfeits = [row.forfeits.get(contract, 0) for contract in contracts]
        rows.append([*rank, row.apart, *totals, *forfeits, row.deals])
    return to_csv([[*headings.split(), "thinking_ms", "forfeits", *by_contract, "deals"], *rows])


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
