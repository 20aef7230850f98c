"""Asks the arena which tournament a game was part of, for its replay."""

from contextlib import suppress

from parlour import ParlourError, Record
from parlour.messages import arena
from parlour.messages.arena import ARENA
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.pages.replay import TournamentEntry


async def tournament_of(connection: AccountConnection, record: Record) -> TournamentEntry | None:
    """Return None if the game was in no tournament, or if the arena is away."""
    if record.table is not None:
        return None
    tournament = record.id.partition("-")[0]
    with suppress(ParlourError):
        asked = arena.GetTournament(tournament=tournament)
        found = await connection.request(asked, arena.TournamentFound, ARENA)
        request = arena.ListTournamentGames(tournament=tournament, game_id=record.id)
        for game in (await connection.request(request, arena.TournamentGamesListed, ARENA)).games:
            return TournamentEntry(tournament, found.tournament.terms.name, game.entrants)
    return None
