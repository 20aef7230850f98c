"""`parlour table`."""

from contextlib import AsyncExitStack
from typing import Any, Final

import click
import msgspec

from parlour import ErrorCode, ParlourError, find_game
from parlour._parsing.options import parse_options
from parlour._protocol.names import OPERATOR, RESERVED, house_player
from parlour._remote.event_loop import run_client, until_stopped
from parlour._remote.guests import add_guest, guest_name
from parlour._text import plural
from parlour.client import Session
from parlour.messages.results import MAX_PAGE, GetStats, StatsFound
from parlour.messages.tables import (
    MAX_GAMES,
    BootPlayer,
    CloseTable,
    CreateTable,
    GetTable,
    InvitePlayer,
    Seat,
    StartTable,
    Table,
    TableFound,
    TableRequest,
)
from parlour_ops import arguments, hall
from parlour_ops.terminal.commentary import STATS_HEADINGS, EventNarrator, shown_seat, stats_cells
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_ops.terminal.results import shown_name

WATCHER_EXPIRY_SECONDS: Final = 15.0
"""If `table watch` is killed, the hall removes its guest account after this many seconds."""

table_argument = click.argument("table_id", metavar="TABLE")


@click.group()
def table() -> None:
    """Open, look at and run a hall's tables."""


@table.command()
@click.argument("game")
@arguments.players_option
@arguments.options_option
@click.option("--games", type=click.IntRange(1, MAX_GAMES), default=1, help="How many it plays.")
@arguments.move_time_option
@click.option("--bot", "bots", multiple=True, help="A house bot for the next seat.")
@click.option("--reserve", multiple=True, metavar="NAME", help="Keep a seat for this account.")
@click.option("--invite", multiple=True, metavar="NAME", help="Admit it to a private table.")
@click.option("--private", is_flag=True, help="Hide it from all but the reserved and invited.")
@click.option("--lenient", is_flag=True, help="For people: refuse illegal moves, eject for none.")
@click.option("--unrated", is_flag=True, help="Keep its games out of the statistics.")
@arguments.json_option
@hall.url_option
def create(
    game: str,
    players: int | None,
    options: tuple[str, ...],
    games: int,
    move_time: float | None,
    bots: tuple[str, ...],
    reserve: tuple[str, ...],
    invite: tuple[str, ...],
    private: bool,
    lenient: bool,
    unrated: bool,
    as_json: bool,
    url: str,
) -> None:
    """Open a table of GAME and print its id. It starts when its seats are full."""
    rules = find_game(game)
    request = CreateTable(
        game=rules.name,
        players=players,
        options=msgspec.to_builtins(parse_options(rules, options)),
        seats=[house_player(bot.removeprefix(RESERVED)) for bot in bots],
        reserved=list(reserve),
        invited=list(invite),
        games=games,
        strict=not lenient,
        time=None if move_time is None else arguments.time_control(move_time),
        private=private,
        rated=not unrated,
    )
    _carry_out(url, request, as_json, "{0.id}")


@table.command("list")
@click.option("--game", help="Only tables of this game.")
@click.option(
    "--state",
    type=click.Choice(["waiting", "playing"], case_sensitive=False),
    help="Only the tables in this state.",
)
@click.option("--player", metavar="NAME", help="Only where this account sits, watches or hosts.")
@click.option("--vacant", is_flag=True, help="Only tables with an open seat.")
@arguments.json_option
@hall.url_option
def list_tables(as_json: bool, url: str, **filters: Any) -> None:
    """Show the tables that are waiting or playing, newest first."""
    tables = hall.collect(url, lambda session: session.tables(**filters))
    if as_json:
        print_json(*tables)
        return
    rows = ([row.id, row.game, row.state, ", ".join(map(shown_seat, row.seats))] for row in tables)
    print_table(["Table", "Game", "State", "Seats"], rows)


@table.command()
@table_argument
@arguments.json_option
@hall.url_option
def show(table_id: str, as_json: bool, url: str) -> None:
    """Show a table: its terms, who is there with their statistics, and its recent chat."""
    found = hall.ask(url, GetTable(table=table_id, chat_since=0), TableFound)
    shown = found.table
    if as_json:
        print_json(shown)
        return
    people = [(str(at), shown_seat(seat), seat.name) for at, seat in enumerate(shown.seats)]
    people += [("watching", name, name) for name in shown.spectators if name]
    request = GetStats(game=shown.game, players=[name or "" for *_, name in people[:MAX_PAGE]])
    stats = hall.ask(url, request, StatsFound).stats
    print_line(_terms(shown))
    rows = ([*who[:2], *stats_cells(each)] for who, each in zip(people, stats, strict=False))
    print_table(["Seat", "Player", *STATS_HEADINGS], rows)
    for line in found.chat:
        print_line(f"<{line.player}> {line.text}")


@table.command()
@table_argument
@arguments.json_option
@hall.url_option
def start(table_id: str, as_json: bool, url: str) -> None:
    """Give the empty seats to house bots, and begin."""
    _carry_out(url, StartTable(table=table_id), as_json, "Playing {0.game_id}.")


@table.command()
@table_argument
@click.argument("name")
@arguments.json_option
@hall.url_option
def boot(table_id: str, name: str, as_json: bool, url: str) -> None:
    """Send a player or a spectator away. In mid-game, a house bot takes over."""
    _carry_out(url, BootPlayer(table=table_id, name=name), as_json, "Booted {1.name} from {0.id}.")


@table.command()
@table_argument
@click.argument("name")
@arguments.json_option
@hall.url_option
def invite(table_id: str, name: str, as_json: bool, url: str) -> None:
    """Admit someone to a private table, or let back someone who was booted."""
    request = InvitePlayer(table=table_id, name=name)
    _carry_out(url, request, as_json, "Invited {1.name} to {0.id}.")


@table.command()
@table_argument
@arguments.json_option
@hall.url_option
def close(table_id: str, as_json: bool, url: str) -> None:
    """End a table. A game in play is aborted."""
    _carry_out(url, CloseTable(table=table_id), as_json, "Closed {0.id}.")


@table.command()
@table_argument
@arguments.json_option
@hall.url_option
def watch(table_id: str, as_json: bool, url: str) -> None:
    """Follow a table as a spectator, until it is done."""
    run_client(until_stopped(_watch(url, table_id, as_json)))


async def _watch(url: str, table_id: str, as_json: bool) -> None:
    async with AsyncExitStack() as cleanup:
        session = await cleanup.enter_async_context(Session(url, inbox=False))
        found = await session.request(GetTable(table=table_id), TableFound)
        if Seat("player", session.name) in found.table.seats:
            raise ParlourError(
                ErrorCode.ALREADY_SEATED, "you sit at this table; watch as someone else"
            )
        if session.name == OPERATOR:  # the operator's one inbox could serve only one watcher
            name = guest_name("operator")
            url = await add_guest(session, url, name, cleanup, expires_after=WATCHER_EXPIRY_SECONDS)
            await session.request(InvitePlayer(table=table_id, name=name), TableFound)
        watcher = await cleanup.enter_async_context(Session(url))
        handle = await cleanup.enter_async_context(watcher.table(table_id))
        await handle.watch()
        narrator = EventNarrator()
        async for event in handle:
            if as_json:
                print_json(event)
            else:
                for sentence in narrator.tell(event):
                    print_line(sentence)
            if handle.place is None and watcher.name in handle.table.booted:
                raise ParlourError(ErrorCode.BOOTED, "the host has sent you away from this table")
            if handle.place is None:
                raise ParlourError(ErrorCode.FORBIDDEN, "you may no longer watch this table")


def _carry_out(url: str, request: CreateTable | TableRequest, as_json: bool, text: str) -> None:
    """Send a request, and print `text`, in which {0} is the table and {1} is the request."""
    found = hall.ask(url, request, TableFound).table
    if as_json:
        print_json(found)
    else:
        print_line(text.format(found, request))


def _terms(shown: Table) -> str:
    words = [
        shown.state,
        f"{shown.played} of {plural(shown.games, 'game')} played",
        "strict" if shown.strict else "lenient",
        "rated" if shown.rated else "unrated",
        *(["private"] if shown.private else []),
        *(["the host chose the deal"] if shown.chosen_deal else []),
        f"{shown.time.move:g} s a move",
        f"hosted by {shown_name(shown.host or 'nobody')}",
    ]
    return f"{shown.id}, {shown.game}: {', '.join(words)}"
