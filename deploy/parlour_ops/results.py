"""The results of games, for people."""

from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from parlour._protocol import house_bot_of
from parlour._text import plural
from parlour.messages.arena import Standings
from parlour.record import Record
from parlour.registry import find_game
from parlour_arena.standings_text import cells, meaning, title
from parlour_ops.output import print_line, print_table


def shown_name(player: str) -> str:
    return house_bot_of(player) or player


def print_ejections(record: Record) -> None:
    for ejection in record.ejections:
        move = f" for the move '{ejection.move}'" if ejection.move is not None else ""
        print_line(
            f"Seat {ejection.seat} ({shown_name(record.players[ejection.seat])}) was ejected"
            f"{move}, under the contract {ejection.contract}: {ejection.message}"
        )
    if record.aborted:
        print_line(f"The game was aborted: {record.aborted}.")


class Tally:
    """Keeps the scores of a run of games between the same players."""

    def __init__(self) -> None:
        self._records: list[Record] = []

    def add(self, record: Record) -> None:
        print_ejections(record)
        self._records.append(replace(record, events=[], thinking_ms=[]))

    def print(self) -> None:
        records, first = self._records, self._records[0]
        best = "lowest" if find_game(first.game).lowest_wins else "highest"
        print_line(f"{first.game}, {plural(len(records), 'game')}; the {best} score wins")
        places = [record.places() for record in records]
        print_table(
            [
                "Seat>",
                "Player",
                "Score>" if len(records) == 1 else "Mean score>",
                "Wins>",
                "Ejected>",
            ],
            (
                [
                    seat,
                    shown_name(player),
                    _mean([record.scores[seat] for record in records]),
                    sum(each[seat] == 1 for each in places),
                    sum(it.seat == seat for record in records for it in record.ejections),
                ]
                for seat, player in enumerate(first.players)
            ),
        )


def _mean(scores: Sequence[float]) -> str:
    return str(scores[0]) if len(scores) == 1 else f"{fmean(scores):.1f}"


def print_standings(standings: Standings) -> None:
    print_line(title(standings))
    if standings.rows:
        print_line(meaning(standings))
        print_table(*cells(standings))
