"""A row for each game and seat, for the user's own analysis."""

from collections.abc import Iterable, Iterator

import msgspec

from parlour import find_game
from parlour._text.spreadsheet import to_csv
from parlour.messages.arena import GameRow, Terms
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


def rows_csv(rows: Iterable[GameRow]) -> str:
    ordered = sorted(rows, key=lambda row: (row.deal, row.table, row.seat))
    return to_csv([GameRow.__struct_fields__, *map(msgspec.structs.astuple, ordered)])
