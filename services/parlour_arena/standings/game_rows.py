"""A row for each game and seat, for the user's own analysis."""

from collections.abc import Callable, Iterable, Iterator

import msgspec

from parlour import find_game
from parlour._text.spreadsheet import to_csv
from parlour.messages.arena import GameRow, Standings, Terms
from parlour.results import rank_seats
from parlour_arena.schedule.outcome import Outcome, causes_of
from parlour_arena.schedule.scheduler import game_id


def game_rows(tournament_id: str, terms: Terms, outcomes: Iterable[Outcome]) -> Iterator[GameRow]:
    lowest_wins = find_game(terms.game).lowest_wins
    for game in outcomes:
        results = rank_seats(
            game.scores, causes_of(game.forfeits), lowest_wins=lowest_wins, is_aborted=game.aborted
        )
        for seat, entrant in enumerate(game.seats):
            yield GameRow(
                game_id=game_id(tournament_id, game.deal, game.table),
                deal=game.deal + 1,
                table=game.table + 1,
                seat=seat,
                entrant=None if entrant is None else terms.entrants[entrant].name,
                score=game.scores[seat],
                outcome=results[seat].outcome,
                place=results[seat].place,
                forfeit=game.forfeits.get(seat),
                moves=game.moves[seat],
                thinking_ms=game.thinking_ms[seat],
            )


def amended_rows(standings: Standings, rows_of: Callable[[str], list[GameRow]]) -> list[GameRow]:
    """Return the rows behind the standings: with the games of appeals, and without void deals.

    `rows_of` gives the rows of the tournament, or of a finished rerun, by its id.
    """
    void = {change.game_id for change in standings.amendments}
    rows = rows_of(standings.tournament.id)
    void_deals = {row.deal for row in rows if row.game_id in void}
    for change in standings.amendments:
        if change.entrant and change.rerun and (again := rows_of(change.rerun)):
            name, skipped = change.entrant.name, {row.deal for row in again if row.game_id in void}
            rows = [row for row in rows if row.entrant != name]
            rows += [row for row in again if row.entrant == name and row.deal not in skipped]
    return [row for row in rows if row.deal not in void_deals]


def rows_csv(rows: Iterable[GameRow]) -> str:
    ordered = sorted(rows, key=lambda row: (row.deal, row.table, row.seat))
    return to_csv([GameRow.__struct_fields__, *map(msgspec.structs.astuple, ordered)])
