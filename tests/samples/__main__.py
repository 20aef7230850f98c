"""Writes the samples of the present formats: `python -m tests.samples FOLDER`.

The folder of a format that has been released is never written again.
"""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

from parlour import find_game, game_names
from parlour._protocol.credentials import account_url
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import AddAccount
from parlour.messages.arena import ARENA, Entrant, OpenTournament, Terms, TournamentFound
from parlour.testing import cases_of
from tests.samples.player import NAME, PASSWORD, Transcriber
from tests.support.hall import Hall
from tests.support.shell import EXAMPLES

DAY = {"move": 86_400, "bank": 0, "startup": 0}
MOVES_BEFORE_THE_BACKUP = 2


def open_table(player, game):
    players, options = cases_of(find_game(game)).tables[0]
    seats = [NAME, *["parlour.heuristic"] * (players - 1)]
    create = {"game": game, "players": players, "options": options, "seats": seats, "time": DAY}
    table = player.request({"type": "create_table", **create})["table"]
    player.request({"type": "say", "table": table["id"], "text": "Bonne chance !"})
    return table["game_id"]


async def open_tournament(hall):
    entrants = [Entrant(bot, f"parlour.{bot}") for bot in ("heuristic", "random")]
    terms = Terms(name="sample", game="dominoes", players=4, entrants=entrants, deals=3)
    async with Client(hall.url) as client:
        await client.request(OpenTournament(terms=terms), TournamentFound, to=ARENA)


def main(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, Hall(Path(scratch)) as hall:
        asyncio.run(hall.ask(AddAccount(name=NAME, password=PASSWORD), Done))
        asyncio.run(open_tournament(hall))
        player = Transcriber(account_url(hall.url, NAME, PASSWORD))
        url = account_url(hall.url, NAME, PASSWORD)
        hall.shell.run("submit", EXAMPLES / "lowest.py", "--game", "dominoes", "--url", url)
        games = [open_table(player, "dominoes")]
        player.play(games[0])
        player.request({"type": "get_leaderboard", "game": "dominoes"})
        (folder / "wire.jsonl").write_text(
            "".join(json.dumps(it) + "\n" for it in player.transcript)
        )
        for game in game_names():
            if game != "dominoes":
                games.append(open_table(player, game))
                player.play(games[-1])
        for game in game_names():
            player.play(open_table(player, game), MOVES_BEFORE_THE_BACKUP)
        (folder / "records.jsonl").write_text(hall.shell.run("records", "export", *games).stdout)
        hall.shell.run("backup", folder.resolve() / "hall.backup")


main(Path(sys.argv[1]))
