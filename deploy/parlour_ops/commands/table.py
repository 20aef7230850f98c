"""`parlour table`."""

import click
import msgspec

from parlour.messages.tables import (
    MAX_GAMES,
    CloseTable,
    CreateTable,
    GetRecord,
    ListTables,
    RecordFound,
    StartTable,
    TableFound,
    TablesListed,
)
from parlour.registry import find_game
from parlour_ops import arguments, hall
from parlour_ops.output import print_json, print_line, print_table
from parlour_ops.results import shown_name


@click.group()
def table() -> None:
    """Open, list and close a hall's tables."""


@table.command()
@click.argument("game")
@arguments.players_option
@arguments.options_option
@click.option("--games", type=click.IntRange(1, MAX_GAMES), default=1, help="How many it plays.")
@arguments.move_time_option
@hall.url_option
def create(
    game: str,
    players: int | None,
    options: tuple[str, ...],
    games: int,
    move_time: float | None,
    url: str,
) -> None:
    """Open a table of GAME and print its id. It starts when its seats are full."""
    rules = find_game(game)
    request = CreateTable(
        game=rules.name,
        players=players,
        options=msgspec.to_builtins(arguments.read_options(rules, options)),
        games=games,
        time=arguments.time_control(move_time),
    )
    print_line(hall.ask(url, request, TableFound).table.id)


@table.command("list")
@hall.url_option
def list_tables(url: str) -> None:
    """Show the tables that are waiting or playing."""
    print_table(
        ["Table", "Game", "State", "Seats"],
        (
            [it.id, it.game, it.state, ", ".join(shown_name(s.name or "(open)") for s in it.seats)]
            for it in hall.ask(url, ListTables(), TablesListed).tables
        ),
    )


@table.command()
@click.argument("table_id", metavar="TABLE")
@hall.url_option
def start(table_id: str, url: str) -> None:
    """Give the open seats to house bots, and begin."""
    print_line(f"Playing {hall.ask(url, StartTable(table=table_id), TableFound).table.game_id}.")


@table.command()
@click.argument("table_id", metavar="TABLE")
@hall.url_option
def close(table_id: str, url: str) -> None:
    """End a table. A game in play is aborted."""
    print_line(f"Closed {hall.ask(url, CloseTable(table=table_id), TableFound).table.id}.")


@table.command()
@click.argument("game_id")
@hall.url_option
def record(game_id: str, url: str) -> None:
    """Print the record of a finished game."""
    print_json(hall.ask(url, GetRecord(game_id=game_id), RecordFound).record)
