"""The results of games, for people."""

from collections.abc import Sequence

from msgspec import UNSET

from parlour import GameResult, Record, SeatResult
from parlour._protocol.names import house_bot_of
from parlour._statistics.standings_text import (
    amendment_text,
    cells,
    meaning,
    pair_cells,
    provenance_text,
    title,
)
from parlour._text import plural
from parlour.messages.arena import Standings
from parlour_arena.standings.tally import Tally
from parlour_ops.terminal.output import print_line, print_table


def shown_name(player: str) -> str:
    return house_bot_of(player) or player


def print_ejections(record: Record) -> None:
    for ejection in record.ejections:
        move = f" for the move '{ejection.move}'" if ejection.move is not None else ""
        clock = ""
        if ejection.seconds_used is not UNSET:
            clock = f" ({ejection.seconds_used:g} s used, of {ejection.seconds_left:g} s left)"
        print_line(
            f"Seat {ejection.seat} ({shown_name(record.players[ejection.seat])}) was ejected"
            f"{move}, under the contract {ejection.contract}: {ejection.message}{clock}"
        )
    if record.aborted:
        print_line(f"The game was aborted: {record.aborted}.")


def seat_text(result: SeatResult) -> str:
    """A seat's score, or why it has none."""
    cause = (result.cause or "").replace("-", " ")
    if result.outcome == "forfeit":
        return f"forfeit ({cause})"
    return cause or ("-" if result.score is None else str(result.score))


def result_text(players: Sequence[str], result: GameResult) -> str:
    seats = zip(players, result.seats, strict=True)
    notes = [
        ", ".join(f"{shown_name(name)} {seat_text(seat)}" for name, seat in seats),
        "a tie" if any(seat.outcome == "tie" for seat in result.seats) else "",
        f"aborted: {result.aborted}" if result.aborted else "",
        "unrated" if result.rated is False else "",
    ]
    return "; ".join(filter(None, notes))


def print_tally(tally: Tally) -> None:
    best = "lowest" if tally.game.lowest_wins else "highest"
    aborted = f", of which {tally.aborted:,} aborted" if tally.aborted else ""
    print_line(f"{tally.game.name}, {plural(tally.games, 'game')}{aborted}; the {best} score wins")

    def score(seat: int) -> str:
        if tally.games == 1:
            return seat_text(tally.last.seats[seat])
        return "-" if (mean := tally.mean(seat)) is None else f"{mean:.1f}"

    outcomes = {"win": "Wins>", "tie": "Ties>", "loss": "Losses>", "forfeit": "Forfeits>"}
    rows = []
    for seat, player in enumerate(tally.players):
        counts = (tally.outcomes[seat][outcome] for outcome in outcomes)
        rows.append([seat, shown_name(player), score(seat), *counts])
    score_heading = "Score>" if tally.games == 1 else "Mean score>"
    print_table(["Seat>", "Player", score_heading, *outcomes.values()], rows)
    if tally.games > 1 and any(each["forfeit"] for each in tally.outcomes):
        print_line(f"In the means, a forfeit counts as the worst score, {tally.worst_score}.")


def print_standings(standings: Standings, *, with_pairs: bool = False) -> None:
    print_line(title(standings))
    if standings.rows:
        print_line(meaning(standings))
        print_table(*cells(standings))
    if with_pairs and standings.pairs:
        print_line("")
        print_table(*pair_cells(standings))
    for note in (*standings.notes, *map(amendment_text, standings.amendments)):
        print_line(note)
    if standings.provenance:
        print_line(provenance_text(standings.tournament.terms, standings.provenance))
