"""Standings as text, for the terminal, the report and a spreadsheet."""

from collections.abc import Callable, Mapping
from typing import Final

import msgspec

from parlour._parsing.moments import moment_text
from parlour._text import plural
from parlour._text.numbers import number_format
from parlour._text.spreadsheet import to_csv
from parlour.messages.arena import Amendment, Provenance, Standing, Standings, Terms

FEW_DEALS: Final = 10


def format_of(standings: Standings, scale: float = 1) -> Callable[[float], str]:
    radii = sorted((it.interval[1] - it.interval[0]) / 2 for it in standings.rows if it.interval)
    radius = radii[len(radii) // 2] if radii else 0
    shown = number_format(standings.measure, radius * scale, signed=standings.relative)
    return lambda value: shown(value * scale)


def forfeits_text(forfeits: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {contract}" for contract, count in forfeits.items())


def title(standings: Standings) -> str:
    tournament, terms = standings.tournament, standings.tournament.terms
    state = "" if tournament.state == "done" else f" ({tournament.state})"
    voided = f", and {standings.voided:,} void" if standings.voided else ""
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
    in_units = format_of(standings, standings.units_per_point)
    columns: dict[str, Callable[[Standing], str]] = {
        "#>": lambda row: str(row.place),
        "Entrant": lambda row: row.name,
        f"{standings.measure.title()}>": lambda row: shown(row.mean),
        "95 % interval>": lambda row: " to ".join(map(shown, row.interval or ())),
        "Margin>": lambda row: f"{row.margin or 0:+z.1f}",
        f"{(standings.unit or '').capitalize()}>": lambda row: in_units(row.mean),
        "Places>": lambda row: "-".join(map(str, sorted(set(row.places)))),
        "Ahead": lambda row: "" if row is last else _gap(row.apart, row.deals),
        "Deals>": lambda row: f"{row.deals or 0:,}",
        "Forfeits": lambda row: forfeits_text(row.forfeits),
        "ms/move>": lambda row: f"{row.thinking_ms:,.1f}",
    }
    if standings.unit is None or standings.units_per_point == 1:
        del columns[f"{(standings.unit or '').capitalize()}>"]
    if all(row.deals in (None, standings.deals) for row in standings.rows):
        del columns["Deals>"]
    if standings.measure != "wins":
        del columns["Margin>"]
    if not any(row.forfeits for row in standings.rows):
        del columns["Forfeits"]
    return list(columns), [[cell(row) for cell in columns.values()] for row in standings.rows]


def pair_cells(standings: Standings) -> tuple[list[str], list[list[str]]]:
    shown = format_of(msgspec.structs.replace(standings, relative=True))
    rows = [
        [
            it.first,
            it.second,
            shown(it.lead),
            " to ".join(map(shown, it.interval or ())),
            f"{it.deals:,}",
            _gap(it.apart, it.deals),
        ]
        for it in standings.pairs
    ]
    return ["Entrant", "Against", "Lead>", "95 % interval>", "Deals>", "Ahead"], rows


def _gap(apart: bool, deals: int | None) -> str:
    return (
        "clearly" if apart else "unsure" if deals is None or deals >= FEW_DEALS else "too few deals"
    )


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
    rows = (
        [
            *(
                row.place,
                row.name,
                row.mean,
                *(row.interval or (None, None)),
                *row.places,
                row.apart,
            ),
            *(row.score, row.margin, row.games, row.thinking_ms, sum(row.forfeits.values())),
            *(row.forfeits.get(contract, 0) for contract in contracts),
            row.deals,
        ]
        for row in standings.rows
    )
    return to_csv([[*headings.split(), "thinking_ms", "forfeits", *by_contract, "deals"], *rows])


def amendment_text(amendment: Amendment) -> str:
    what = f"{amendment.game_id} was voided"
    if amendment.entrant:
        version = f" with version {amendment.hand_in.version}" if amendment.hand_in else ""
        later = ", which came after the deals" * amendment.is_later_version
        what = f"{amendment.entrant.name} played again{version}{later}, as {amendment.rerun}"
    return f"{moment_text(amendment.time)}: {what}: {amendment.reason}"
