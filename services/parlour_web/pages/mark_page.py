"""One student's mark, with their games and faults."""

from contextlib import suppress
from typing import Final, NamedTuple

from parlour._remote.submitting import Requester
from parlour._text.templates import render_template
from parlour.errors import ParlourError
from parlour.game import Score
from parlour.messages.arena import ARENA, ListTournamentGames, TournamentGamesListed
from parlour.messages.marks import Mark
from parlour.messages.submissions import RUNNER, GetLog, LogFound
from parlour.messages.tables import GetRecord, RecordFound
from parlour_web.assets import static_assets

MAX_GAMES: Final = 2000
MAX_LOGS: Final = 50
"""Any further fault only links to its replay, which shows the log too."""


class MarkedGame(NamedTuple):
    id: str
    score: Score
    fault: str | None
    log: str


async def marked_games(client: Requester, mark: Mark) -> list[MarkedGame]:
    games: list[MarkedGame] = []
    after, logs = None, 0
    while len(games) < MAX_GAMES:
        asked = ListTournamentGames(
            tournament=mark.tournament, entrant=mark.name, after=after, limit=200
        )
        page = await client.request(asked, TournamentGamesListed, to=ARENA)
        for game in page.games:
            summary, seat = game.summary, game.entrants.index(mark.name)
            fault, log = summary.result.seats[seat].cause if summary.result else None, ""
            if seat in summary.ejected and (logs := logs + 1) <= MAX_LOGS:
                log = await _log(client, summary.id, seat, mark.player)
            games.append(MarkedGame(summary.id, summary.scores[seat], fault, log))
        if (after := page.next) is None:
            break
    return games[::-1]


async def _log(client: Requester, game_id: str, seat: int, owner: str) -> str:
    """A connected bot has no log, but its record says what went wrong."""
    with suppress(ParlourError):
        found = await client.request(GetLog(game_id=game_id, owner=owner), LogFound, to=RUNNER)
        return found.text
    record = (await client.request(GetRecord(game_id=game_id), RecordFound)).record
    own = [ejection for ejection in record.ejections if ejection.seat == seat]
    return "\n".join(f"{ejection.contract}: {ejection.message}" for ejection in own)


def mark_page(title: str, mark: Mark, games: list[MarkedGame], address: str | None) -> str:
    """Return a page that needs no server. Its replays link to the hall at `address`."""
    assets = static_assets() | static_assets("forms/")
    styles = (assets["parlour_web/base.css"] + assets["parlour_web/forms/forms.css"]).decode()
    values = {"title": title, "mark": mark, "games": games, "address": address, "styles": styles}
    return render_template("parlour_web", "mark.html", viewer=None, **values)
