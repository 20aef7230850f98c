"""After an upgrade, a hall does not play on against house bots that have changed."""

import json

import pytest

from parlour import ParlourError
from parlour.messages.arena import CancelTournament, StartTournament
from tests.integration.test_arena import ask, open_tournament, until


async def test_an_earlier_releases_tournament_with_search_is_paused_and_says_why(hall):
    absentee, _ = await hall.account()
    tournament = await open_tournament(hall, [absentee, "parlour.search"], wait=900)
    stored = json.loads(hall.redis.hget("tournaments", tournament.id))
    stored["scheduler"]["house_edition"], stored["state"] = 2, "playing"
    hall.redis.hset("tournaments", tournament.id, json.dumps(stored))
    paused = await until(hall, tournament, lambda found: found.state == "paused")
    assert (paused.played, paused.in_play) == (0, 0)
    with pytest.raises(ParlourError, match="an earlier version of search"):
        await ask(hall.url, StartTournament(tournament=tournament.id))
    cancelled = await ask(hall.url, CancelTournament(tournament=tournament.id))
    assert cancelled.tournament.state == "cancelled"
