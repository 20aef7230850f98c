"""`parlour records`."""

import asyncio
from collections.abc import AsyncIterator
from typing import Final

import click

from parlour._protocol import is_player, spelling
from parlour._remote import run_client
from parlour.client import Session
from parlour.messages.results import GameSummary
from parlour_ops import arguments, hall
from parlour_ops.output import print_json, print_table
from parlour_ops.results import result_text

_AT_ONCE: Final = 16

game_option = click.option("--game", help="Only games of this kind.")
player_option = click.option(
    "--player", metavar="NAME", help="Whose games. Default: one's own, and an operator's all."
)


@click.group()
def records() -> None:
    """List and download a hall's finished games."""


@records.command("list")
@game_option
@player_option
@click.option("--ejected", is_flag=True, help="Only games with an ejection, of that player if any.")
@arguments.json_option
@hall.url_option
def list_records(
    game: str | None, player: str | None, ejected: bool, as_json: bool, url: str
) -> None:
    """Show the finished games, newest first."""
    games = hall.collect(url, lambda session: _games(session, game, player))
    if ejected:
        wanted = player and spelling(player).casefold()
        games = [
            it
            for it in games
            if any(wanted in (None, it.players[seat].casefold()) for seat in it.ejected)
        ]
    if as_json:
        for summary in games:
            print_json(summary)
        return
    print_table(
        ["Id", "Game", "Started", "Result"],
        ([it.id, it.game, f"{it.started.astimezone():%F %R}", _scores(it)] for it in games),
    )


@records.command()
@click.argument("game_ids", metavar="[ID]...", nargs=-1)
@game_option
@player_option
@click.option("--json", is_flag=True, expose_value=False, help="Records are JSON in any case.")
@hall.url_option
def export(game_ids: tuple[str, ...], game: str | None, player: str | None, url: str) -> None:
    """Print the records of finished games, a line each, oldest first; or those of the IDs."""
    if game_ids and (game or player):
        raise click.UsageError("give either ids, or --game and --player")

    async def download() -> None:
        async with Session(url, inbox=False) as session:
            ids = [typed.strip() for typed in game_ids]
            ids = ids or [it.id async for it in _games(session, game, player)][::-1]
            for start in range(0, len(ids), _AT_ONCE):
                some = map(session.record, ids[start : start + _AT_ONCE])
                for record in await asyncio.gather(*some):
                    print_json(record)

    run_client(download())


def _games(session: Session, game: str | None, player: str | None) -> AsyncIterator[GameSummary]:
    own = session.name if is_player(session.name) else None
    return session.games(game=game, player=player or own)


def _scores(summary: GameSummary) -> str:
    return result_text(summary.players, summary.result) if summary.result else str(summary.scores)
