"""Standings as text, for the terminal, the report and a spreadsheet."""

import csv
import io
from collections.abc import Callable, Mapping
from math import floor, log10
from typing import Final

from parlour._text import plural
from parlour.messages.arena import Standing, Standings

_FORMULA_STARTS: Final = tuple("=+-@")


def number_format(measure: str, radius: float, *, signed: bool) -> Callable[[float], str]:
    """Shows as many decimals as are meaningful for an interval of this radius."""
    scale, unit = (100, " %") if measure == "wins" else (1, "")
    decimals = min(3, max(0, 1 - floor(log10(radius * scale)))) if radius > 1e-9 else 1
    return lambda value: f"{value * scale:{'+' if signed else ''}z,.{decimals}f}{unit}"


def format_of(standings: Standings) -> Callable[[float], str]:
    radii = sorted((it.interval[1] - it.interval[0]) / 2 for it in standings.rows if it.interval)
    radius = radii[len(radii) // 2] if radii else 0
    return number_format(standings.measure, radius, signed=standings.relative)


def forfeits_text(forfeits: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {contract}" for contract, count in forfeits.items())


def title(standings: Standings) -> str:
    tournament, terms = standings.tournament, standings.tournament.terms
    state = "" if tournament.state == "done" else f" ({tournament.state})"
    voided = f", and {standings.voided:,} voided by the referee" if standings.voided else ""
    return (
        f"{terms.name}{state}: {terms.game} for {terms.players}, "
        f"{plural(standings.deals, 'deal')} in {terms.method}{voided}"
    )


def meaning(standings: Standings) -> str:
    what = "Share of games won" if standings.measure == "wins" else "Mean score in a game"
    against = ", less that of the others in the same seat" if standings.relative else ""
    return f"{what}{against}; {'lower' if standings.lowest_wins else 'higher'} is better."


def cells(standings: Standings) -> tuple[list[str], list[list[str]]]:
    """Headings, of which those that end in `>` are of numbers, and a row for each entrant."""
    shown, last = format_of(standings), standings.rows[-1]
    columns: dict[str, Callable[[Standing], str]] = {
        "#>": lambda row: str(row.place),
        "Entrant": lambda row: row.name,
        f"{standings.measure.title()}>": lambda row: shown(row.mean),
        "95 % interval>": lambda row: " to ".join(map(shown, row.interval or ())),
        "Margin>": lambda row: f"{row.margin or 0:+z.1f}",
        "Places>": lambda row: "-".join(map(str, sorted(set(row.places)))),
        "Ahead": lambda row: "" if row is last else "clearly" if row.apart else "unsure",
        "Forfeits": lambda row: forfeits_text(row.forfeits),
        "ms/move>": lambda row: f"{row.thinking_ms:,.1f}",
    }
    if standings.measure != "wins":
        del columns["Margin>"]
    if not any(row.forfeits for row in standings.rows):
        del columns["Forfeits"]
    return list(columns), [[cell(row) for cell in columns.values()] for row in standings.rows]


def to_csv(standings: Standings) -> str:
    contracts = sorted({contract for row in standings.rows for contract in row.forfeits})
    writer = csv.writer(text := io.StringIO())
    headings = "place name mean low high best_place worst_place apart score margin games"
    by_contract = [f"forfeits_{contract}" for contract in contracts]
    writer.writerow([*headings.split(), "thinking_ms", "forfeits", *by_contract])
    for row in standings.rows:
        name = f"'{row.name}" if row.name.startswith(_FORMULA_STARTS) else row.name
        values = [
            *(row.place, name, row.mean, *(row.interval or (None, None)), *row.places, row.apart),
            *(row.score, row.margin, row.games, row.thinking_ms, sum(row.forfeits.values())),
            *(row.forfeits.get(contract, 0) for contract in contracts),
        ]
        writer.writerow([round(it, 4) if isinstance(it, float) else it for it in values])
    return text.getvalue()
