"""The wording of standings, which the terminal, the report and the hall's page all show."""

from collections.abc import Callable, Mapping
from typing import Final

import msgspec

from parlour._parsing.moments import moment_text
from parlour._text import plural
from parlour._text.numbers import number_format
from parlour.messages.arena import Amendment, Provenance, Standing, Standings, Terms

FEW_DEALS: Final = 10


class Column(msgspec.Struct, frozen=True):
    key: str
    heading: str
    """A heading that ends in `>` is over numbers, which are aligned to the right."""
    cells: list[str]


def format_of(standings: Standings, scale: float = 1) -> Callable[[float], str]:
    intervals = [row.interval for row in standings.rows if row.interval]
    radii = sorted((high - low) / 2 for low, high in intervals)
    radius = radii[len(radii) // 2] if radii else 0
    shown = number_format(standings.measure, radius * scale, signed=standings.relative)
    return lambda value: shown(value * scale)


def forfeits_text(forfeits: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {contract}" for contract, count in forfeits.items())


def title(standings: Standings) -> str:
    tournament, terms = standings.tournament, standings.tournament.terms
    state = "" if tournament.state == "done" else f" ({tournament.state})"
    voided = f", and {standings.voided:,} void" if standings.voided else ""
    method = "for each bot alone" if terms.method == "alone" else f"in {terms.method}"
    return (
        f"{terms.name}{state}: {terms.game} for {terms.players}, "
        f"{plural(standings.deals, 'deal')} {method}{voided}"
    )


def meaning(standings: Standings) -> str:
    what = "Share of games won" if standings.measure == "wins" else "Mean score in a game"
    against = ", less that of the others in the same seat" if standings.relative else ""
    over = ", over the number of deals under Deals" if _leaves_deals_out(standings) else ""
    return f"{what}{against}{over}; {'lower' if standings.lowest_wins else 'higher'} is better."


def provenance_text(terms: Terms, provenance: Provenance) -> str:
    given = {key: value for key, value in terms.options.items() if value is not None}
    options = "".join(f", {key}={value}" for key, value in given.items())
    seed = f", seed {provenance.seed}" if provenance.seed else ""
    release = f"Parlour {provenance.release}, house bots of version {provenance.house_edition}"
    return f"{release}, {terms.game}{options[:300]}{seed}"


def amendment_text(amendment: Amendment) -> str:
    what = f"{amendment.game_id} was voided"
    if amendment.entrant:
        version = f" with version {amendment.hand_in.version}" if amendment.hand_in else ""
        later = ", which came after the deals" if amendment.is_later_version else ""
        what = f"{amendment.entrant.name} played again{version}{later}"
    return f"{moment_text(amendment.time)}: {what}: {amendment.reason}"


def columns(standings: Standings) -> list[Column]:
    """Return the columns of the standings, leaving out those that would say nothing."""
    rows, shown = standings.rows, format_of(standings)
    in_units = format_of(standings, standings.units_per_point)
    found: list[Column] = []

    def add(key: str, heading: str, cell: Callable[[Standing], str]) -> None:
        found.append(Column(key, heading, [cell(row) for row in rows]))

    add("place", "#>", lambda row: str(row.place))
    add("name", "Entrant", lambda row: row.name)
    add("mean", f"{standings.measure.title()}>", lambda row: shown(row.mean))
    add("interval", "95 % interval>", lambda row: " to ".join(map(shown, row.interval or ())))
    if standings.measure == "wins":
        add("margin", "Margin>", lambda row: f"{row.margin or 0:+z.1f}")
    if standings.unit is not None and standings.units_per_point != 1:
        add("units", f"{standings.unit.capitalize()}>", lambda row: in_units(row.mean))
    add("places", "Places>", lambda row: "-".join(map(str, sorted(set(row.places)))))
    add("ahead", "Ahead", lambda row: "" if row is rows[-1] else _verdict(row.apart, row.deals))
    if _leaves_deals_out(standings):
        add("deals", "Deals>", lambda row: f"{row.deals or 0:,}")
    if any(row.forfeits for row in rows):
        add("forfeits", "Forfeits", lambda row: forfeits_text(row.forfeits))
    add("thinking", "ms/move>", lambda row: f"{row.thinking_ms:,.1f}")
    return found


def cells(standings: Standings) -> tuple[list[str], list[list[str]]]:
    """Return the headings, and a row of cells for each entrant."""
    found = columns(standings)
    rows = zip(*(column.cells for column in found), strict=True)
    return [column.heading for column in found], list(map(list, rows))


def pair_cells(standings: Standings) -> tuple[list[str], list[list[str]]]:
    shown = format_of(msgspec.structs.replace(standings, relative=True))
    rows = [
        [
            pair.first,
            pair.second,
            shown(pair.lead),
            " to ".join(map(shown, pair.interval or ())),
            f"{pair.deals:,}",
            _verdict(pair.apart, pair.deals),
        ]
        for pair in standings.pairs
    ]
    return ["Entrant", "Against", "Lead>", "95 % interval>", "Deals>", "Ahead"], rows


def _leaves_deals_out(standings: Standings) -> bool:
    return any(row.deals not in (None, standings.deals) for row in standings.rows)


def _verdict(is_apart: bool, deals: int | None) -> str:
    if is_apart:
        return "clearly"
    return "unsure" if deals is None or deals >= FEW_DEALS else "too few deals"
