"""The games behind a mark, as a hall has them."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Final, NamedTuple

from parlour._remote.submitting import Requester
from parlour.errors import ParlourError
from parlour.game import Score
from parlour.messages.arena import ARENA, ListTournamentGames, TournamentGame, TournamentGamesListed
from parlour.messages.marks import Mark
from parlour.messages.results import MAX_PAGE
from parlour.messages.submissions import RUNNER, GetLog, LogFound
from parlour.messages.tables import GetRecord, RecordFound

MAX_GAMES: Final = 2000
MAX_LOGS: Final = 50
"""How many faults come with their log. The others link to their replay, which shows it."""


class MarkedGame(NamedTuple):
    id: str
    score: Score
    fault: str | None
    log: str


async def tournament_games(
    client: Requester, tournament: str, entrant: str | None = None, *, forfeits: bool = False
) -> AsyncIterator[TournamentGame]:
    """Yield a tournament's finished games, the latest first."""
    after = None
    while True:
        asked = ListTournamentGames(
            tournament=tournament, entrant=entrant, forfeits=forfeits, after=after, limit=MAX_PAGE
        )
        page = await client.request(asked, TournamentGamesListed, to=ARENA)
        for game in page.games:
            yield game
        if (after := page.next) is None:
            return


async def marked_games(client: Requester, mark: Mark) -> list[MarkedGame]:
    games: list[MarkedGame] = []
    logs = 0
    async for game in tournament_games(client, mark.tournament, mark.name):
        summary, seat = game.summary, game.entrants.index(mark.name)
        fault, log = summary.result.seats[seat].cause if summary.result else None, ""
        if seat in summary.ejected and (logs := logs + 1) <= MAX_LOGS:
            log = await _log(client, summary.id, seat, mark.player)
        games.append(MarkedGame(summary.id, summary.scores[seat], fault, log))
        if len(games) == MAX_GAMES:
            break
    return games[::-1]


async def _log(client: Requester, game_id: str, seat: int, owner: str) -> str:
    """A connected bot has no log, but its record says what went wrong."""
    with suppress(ParlourError):
        request = GetLog(game_id=game_id, owner=owner)
        return (await client.request(request, LogFound, to=RUNNER)).text
    record = (await client.request(GetRecord(game_id=game_id), RecordFound)).record
    faults = (fault for fault in record.ejections if fault.seat == seat)
    return "\n".join(f"{fault.contract}: {fault.message}" for fault in faults)
