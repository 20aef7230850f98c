"""`parlour records`."""

from collections.abc import AsyncIterator
from datetime import timedelta
from typing import Final

import click

from parlour import find_game
from parlour._parsing.moments import parse_moment
from parlour._protocol.names import is_player, spelling
from parlour._remote.event_loop import run_client
from parlour._remote.marked_games import tournament_games
from parlour._remote.records import download_records
from parlour.client import Session
from parlour.messages.arena import (
    ARENA,
    GetTournament,
    ListTournaments,
    Tournament,
    TournamentFound,
    TournamentsListed,
)
from parlour.messages.results import GameSummary
from parlour_arena.standings.amendments import find_entrant
from parlour_ops import arguments, hall
from parlour_ops.terminal.output import print_json, print_table
from parlour_ops.terminal.results import result_text

_FILTERS: Final = {
    "game": ("NAME", "Only games of this kind."),
    "player": ("NAME", "Whose games. Default: one's own, or all of a tournament or hall."),
    "tournament": ("NAME", "Only the games of the tournament with this name or id."),
    "since": ("TIME", "Only games that began from this day or time on."),
    "until": ("TIME", "Only games that began up to this day or time."),
}


def _filters(command: arguments.Command) -> arguments.Command:
    for name, (metavar, text) in reversed(_FILTERS.items()):
        command = click.option(f"--{name}", metavar=metavar, help=text)(command)
    return command


@click.group()
def records() -> None:
    """List and download a hall's finished games."""


@records.command("list")
@_filters
@click.option("--ejected", is_flag=True, help="Only games with an ejection, of that player if any.")
@arguments.json_option
@hall.url_option
def list_records(ejected: bool, as_json: bool, url: str, **filters: str | None) -> None:
    """Show the finished games, newest first."""
    games = hall.collect(url, lambda session: _games(session, ejected, **filters))
    if ejected:
        wanted = (player := filters["player"]) and spelling(player).casefold()
        games = [
            game
            for game in games
            if any(wanted in (None, game.players[seat].casefold()) for seat in game.ejected)
        ]
    if as_json:
        print_json(*games)
    else:
        print_table(["Id", "Game", "Started", "Result"], map(_row, games))


@records.command()
@click.argument("game_ids", metavar="[ID]...", nargs=-1)
@_filters
@click.option("--json", is_flag=True, expose_value=False, help="Records are JSON in any case.")
@hall.url_option
def export(game_ids: tuple[str, ...], url: str, **filters: str | None) -> None:
    """Print the records of finished games, a line each, oldest first; or those of the IDs."""
    if game_ids and any(filters.values()):
        raise click.UsageError("give either ids, or options that choose games")

    async def download() -> None:
        async with Session(url, inbox=False) as session:
            ids = [typed.strip() for typed in game_ids]
            ids = ids or [game.id async for game in _games(session, False, **filters)][::-1]
            async for record in download_records(session, ids):
                print_json(record)

    run_client(download())


async def _games(
    session: Session,
    only_faults: bool,
    game: str | None,
    player: str | None,
    tournament: str | None,
    since: str | None,
    until: str | None,
) -> AsyncIterator[GameSummary]:
    """Yield the games that fit. A marking's come last, and only if a filter asks for them."""
    player = player or (session.name if is_player(session.name) and not tournament else None)
    tournament = tournament and await _tournament_id(session, tournament)
    start = parse_moment(since, day_time="00:00") if since else None
    end = parse_moment(until) + timedelta(seconds=1) if until else None
    async for summary in session.games(
        game=game, player=player, tournament=tournament, since=start, until=end
    ):
        yield summary
    for marking in await _markings(session) if player or tournament or only_faults else ():
        entrant = player and find_entrant(marking.terms.entrants, spelling(player))
        is_wanted = tournament in (None, marking.id) and (entrant or not player)
        if is_wanted and (not game or find_game(game).name == marking.terms.game):
            name = entrant.name if entrant else None
            async for each in tournament_games(session, marking.id, name, forfeits=only_faults):
                began = each.summary.started
                if (start or began) <= began and (end is None or began < end):
                    yield each.summary


async def _markings(session: Session) -> list[Tournament]:
    listed = await session.request(ListTournaments(), TournamentsListed, to=ARENA)
    return [each for each in listed.tournaments if each.terms.method == "alone"]


async def _tournament_id(session: Session, typed: str) -> str:
    listed = await session.request(ListTournaments(), TournamentsListed, to=ARENA)
    name = typed.strip().casefold()
    named = (found.id for found in listed.tournaments if found.terms.name.casefold() == name)
    asked = GetTournament(tournament=next(named, typed[:64]))
    return (await session.request(asked, TournamentFound, to=ARENA)).tournament.id


def _row(summary: GameSummary) -> list[str]:
    result = result_text(summary.players, summary.result) if summary.result else str(summary.scores)
    return [summary.id, summary.game, f"{summary.started.astimezone():%F %R}", result]
