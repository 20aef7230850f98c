"""Standings as a spreadsheet, and the notes on how a tournament was played and amended."""

from parlour._parsing.moments import moment_text
from parlour._statistics.standings_text import (
    FEW_DEALS,
    cells,
    forfeits_text,
    format_of,
    meaning,
    pair_cells,
    title,
)
from parlour._text.spreadsheet import to_csv
from parlour.messages.arena import Amendment, Provenance, Standings, Terms

__all__ = ["FEW_DEALS", "cells", "forfeits_text", "format_of", "meaning", "pair_cells", "title"]


def provenance_text(terms: Terms, provenance: Provenance) -> str:
    options = "".join(
        f", {key}={value}" for key, value in terms.options.items() if value is not None
    )
    seed = f", seed {provenance.seed}" if provenance.seed else ""
    release = f"Parlour {provenance.release}, house bots of version {provenance.house_edition}"
    return f"{release}, {terms.game}{options[:300]}{seed}"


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


def amendment_text(amendment: Amendment) -> str:
    what = f"{amendment.game_id} was voided"
    if amendment.entrant:
        version = f" with version {amendment.hand_in.version}" if amendment.hand_in else ""
        later = ", which came after the deals" if amendment.is_later_version else ""
        what = f"{amendment.entrant.name} played again{version}{later}, as {amendment.rerun}"
    return f"{moment_text(amendment.time)}: {what}: {amendment.reason}"
