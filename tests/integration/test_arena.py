import asyncio
import json
from collections import Counter
from contextlib import AsyncExitStack

import msgspec
import pytest

from parlour import ParlourError, Turn, read_records
from parlour._agent.python import PythonAgent
from parlour._remote.bot_client import BotClient
from parlour._remote.executors import InlineExecutor
from parlour.client import Client
from parlour.messages.arena import (
    ARENA,
    CancelTournament,
    Entrant,
    GetStandings,
    GetTournament,
    ListTournaments,
    OpenTournament,
    StandingsFound,
    StartTournament,
    Terms,
    TournamentFound,
    TournamentsListed,
)
from parlour.messages.games import GameEnded, Play, YourTurn
from parlour.messages.tables import GetRecord, RecordFound, TimeControl
from parlour_arena.schedule.outcome import Outcome
from parlour_dominoes.bots.heuristic import heuristic
from tests.support.hall import Guest
from tests.support.shell import EXAMPLES, wait_for

PATIENT = TimeControl(move=90)


async def ask(url, request, reply=TournamentFound):
    async with Client(url) as client:
        return await client.request(request, reply, to=ARENA, timeout=90)


async def open_tournament(hall, names, **others):
    entrants = [Entrant(name, name) for name in names]
    terms = Terms(
        name=names[0], game="dominoes", players=4, options={"deals": 1}, entrants=entrants, **others
    )
    return (await ask(hall.url, OpenTournament(terms=terms))).tournament


async def until(hall, tournament, condition):
    async with Client(hall.url) as client:
        while not condition(tournament):
            await asyncio.sleep(0.1)
            request = GetTournament(tournament=tournament.id)
            found = await client.request(request, TournamentFound, to=ARENA, timeout=90)
            tournament = found.tournament
    return tournament


async def final_rows(hall, tournament):
    await until(hall, tournament, lambda it: it.state == "done")
    found = await ask(hall.url, GetStandings(tournament=tournament.id), StandingsFound)
    return {row.name: row for row in found.standings.rows}


def bot(url, play, watch=lambda _: None):
    return BotClient(
        url, lambda _: InlineExecutor(PythonAgent(lambda _: play, lambda _: None)), watch
    )


async def play_a_game(guest):
    while isinstance(news := await guest.next(YourTurn | GameEnded), YourTurn):
        guest.client.send(
            Play(game_id=news.game_id, turn=news.turn, move=news.default), news.answer_to
        )
    return news


def assert_each_game_counted_once(hall, tournament):
    stored = hall.redis.lrange(f"outcomes:{tournament.id}", 0, -1)
    outcomes = [msgspec.json.decode(each, type=Outcome) for each in stored]
    assert len(outcomes) == len({(it.deal, it.table) for it in outcomes}) == tournament.games
    assert not [it for it in hall.redis.smembers("sealed") if it.startswith(tournament.id.encode())]


@pytest.mark.long
def test_a_file_gives_the_same_standings_on_a_hall_though_its_command_is_interrupted(hall):
    text = f"""
        game = "dominoes"
        method = "duplicate"
        deals = 30
        seed = 5
        entrants = [{json.dumps(str(EXAMPLES / "counting.py"))}, "heuristic", "random"]
        sandbox = false
        options.deals = 1
        time.move = 90
    """
    shell, run = hall.shell, ("tournament", "run", hall.shell.write("both.toml", text))
    [embedded] = shell.json_lines(*run, "--workers", 2)
    before = set(hall.redis.keys("outcomes:*"))
    watching = shell.start(*run, "--stack")
    wait_for(lambda: set(hall.redis.keys("outcomes:*")) - before)
    watching.terminate()
    assert "Run it again to resume" in watching.communicate()[0]
    [hosted] = shell.json_lines(*run, "--stack", "--record", "games.jsonl")
    for row in (*embedded["rows"], *hosted["rows"]):
        del row["thinking_ms"]
    assert hosted["rows"] == embedded["rows"]
    assert len(list(read_records(shell.folder / "games.jsonl"))) == 60
    assert "counting" not in shell.run("account", "list").stdout


def test_the_demo_plays_on_a_hall_that_is_up(hall):
    output = hall.shell.run("demo", "dominoes", "--seconds", 1).stdout
    assert ("on the running hall" in output, "\ndominoes " in output) == (True, True)


async def test_it_shows_who_is_connected_and_the_absent_forfeit_once_it_is_started(hall):
    (ann, url), (bob, _) = await hall.account("ann"), await hall.account("bob")
    async with bot(url, heuristic):
        control = TimeControl(move=90, startup=1)
        tournament = await open_tournament(hall, [ann, bob], deals=3, wait=600, time=control)
        assert (tournament.state, tournament.absent) == ("waiting", [bob])
        assert f"1 not connected: {bob}" in hall.shell.run("tournament", "status", ann).stdout
        await ask(hall.url, StartTournament(tournament=tournament.id))
        rows = await final_rows(hall, tournament)
    assert (rows[ann].games, rows[ann].forfeits, rows[bob].forfeits) == (3, {}, {"absent": 3})


async def test_a_record_is_closed_until_every_table_has_played_its_deal(hall):
    (ann, url), house = await hall.account("ann"), ["parlour.random"]
    async with Guest(url) as guest:
        tournament = await open_tournament(
            hall, [ann, *house], deals=1, method="rotation", at_once=1, time=PATIENT
        )
        request = GetRecord(game_id=(await play_a_game(guest)).game_id)
        with pytest.raises(ParlourError):
            await guest.client.request(request, RecordFound, timeout=90)
        so_far = await ask(url, GetStandings(tournament=tournament.id), StandingsFound)
        assert so_far.standings.rows == []
        for _ in range(3):
            await play_a_game(guest)
        await until(hall, tournament, lambda it: it.state == "done")
        assert ann in (await guest.client.request(request, RecordFound, timeout=90)).record.players


async def test_anyone_may_look_and_only_the_operator_may_cancel_which_ends_the_games(hall):
    ann, url = await hall.account("ann")
    async with Guest(url) as guest:
        tournament = await open_tournament(hall, [ann], time=PATIENT)
        await guest.next(YourTurn)
        listed = await ask(url, ListTournaments(), TournamentsListed)
        assert listed.tournaments[0].id == tournament.id
        for order in (
            CancelTournament(tournament=tournament.id),
            OpenTournament(terms=tournament.terms),
        ):
            with pytest.raises(ParlourError, match="only an operator"):
                await ask(url, order)
        await ask(hall.url, CancelTournament(tournament=tournament.id))
        assert (await guest.next(GameEnded)).aborted
    await until(hall, tournament, lambda it: (it.state, it.in_play) == ("cancelled", 0))
    assert not [it for it in hall.redis.smembers("sealed") if it.startswith(tournament.id.encode())]


async def test_an_unknown_account_is_refused_before_anything_starts(hall):
    with pytest.raises(ParlourError, match="no account 'nobody'"):
        await open_tournament(hall, ["nobody"])


async def babble(guest):
    """It answers no turn, and sends moves for turns that are not open."""
    while True:
        turn = await guest.next(YourTurn)
        for _ in range(200):
            guest.client.send(Play(game_id=turn.game_id, turn=10**6, move="7C"), turn.answer_to)


@pytest.mark.parametrize(
    ("honest", "rogues", "deals"),
    [
        (5, ["crashes", "cheats", "stays away"], 24),
        pytest.param(
            50,
            ["crashes", "cheats", "stays away", "hangs", "floods"] * 2,
            40,
            marks=[pytest.mark.long, pytest.mark.timeout(600)],
        ),
    ],
    ids=["8 entrants", "60 entrants"],
)
async def test_a_tournament_with_rogues_finishes_though_the_arena_is_killed_half_way(
    hall, honest, rogues, deals
):
    plays = {"crashes": lambda _: 1 / 0, "cheats": lambda _: "1Z"}
    plays |= {"skilled": heuristic, "careless": Turn.random_move}
    kinds, deals_met = {}, {}

    def watch_for(name):
        def watch(notice):
            if isinstance(notice, YourTurn):
                deals_met[name, notice.game_id] = notice.game_id.split("-")[1]

        return watch

    async with AsyncExitStack() as connected:
        for kind in [*(["skilled", "careless"] * honest)[:honest], *rogues]:
            name, url = await hall.account("entrant")
            kinds[name] = kind
            if kind in plays:
                await connected.enter_async_context(bot(url, plays[kind], watch_for(name)))
            elif kind != "stays away":
                guest = await connected.enter_async_context(Guest(url))
                if kind == "floods":
                    connected.callback(asyncio.create_task(babble(guest)).cancel)
        control = TimeControl(move=15 if "hangs" in rogues else 90, bank=0, startup=2)
        tournament = await open_tournament(hall, list(kinds), deals=deals, wait=0, time=control)
        half_way = await until(hall, tournament, lambda it: it.played >= it.games / 2)
        hall.signal("arena")
        rows = await final_rows(hall, tournament)
    assert half_way.state == "playing"
    assert_each_game_counted_once(hall, tournament)
    assert max(Counter((name, deal) for (name, _), deal in deals_met.items()).values()) == 1
    for name, kind in kinds.items():
        forfeits = sum(rows[name].forfeits.values())
        assert (rows[name].games, forfeits) == (deals, deals if kind in rogues else 0), kind
