import asyncio
import sys

import pytest

from parlour import ParlourError, verify
from parlour.client import Client
from parlour.messages.games import EventsHappened, GameEnded, MoveRefused, Play, Sync, YourTurn
from parlour.messages.results import ListRecords, RecordsListed
from parlour.messages.tables import (
    CloseTable,
    CreateTable,
    GetRecord,
    JoinTable,
    RecordFound,
    StartTable,
    TableFound,
    TimeControl,
)
from tests.support.hall import Guest
from tests.support.rogues import ROGUES, rogue_spec
from tests.support.shell import EXAMPLES, wait_for

HOUSE = ["parlour.random"] * 3
PATIENT = TimeControl(move=60)


def test_four_bots_under_four_accounts_finish_a_series_whose_record_verifies(hall):
    shell = hall.shell
    urls = shell.run("account", "add", "north", "east", "south", "Zoë West").stdout.split()
    table = shell.run("table", "create", "guillotine", "--move-time", 30).stdout.strip()
    assert table in shell.run("table", "list").stdout
    specs = [EXAMPLES / "lowest.py", EXAMPLES / "counting.py", "random", "heuristic"]
    bots = [
        shell.start("bot", "run", spec, "--url", url, "--table", table)
        for spec, url in zip(specs, urls, strict=True)
    ]
    for bot in bots:
        assert "the scores are" in bot.communicate()[0]
        assert bot.returncode == 0
    record = shell.run("records", "export", f"{table}-1", "--url", urls[3]).stdout
    assert '"ejections":[],"substituted":[0,0,0,0]' in record
    assert "verified: guillotine" in shell.run("verify", shell.write("r.jsonl", record)).stdout
    logs = "".join(hall.log(name) for name in ("dominoes", "tables", "bots"))
    assert f'"table": "{table}", "player": "north"' in logs
    assert "KH" not in logs


async def test_the_bot_without_an_sdk_plays_a_game(hall):
    name, url = await hall.account("plain é")
    bot = hall.shell.start(EXAMPLES / "plain_amqp.py", url, "dominoes", program=sys.executable)
    printed = bot.communicate()[0].splitlines()[-1]
    wait_for(lambda: hall.has_counted(name))
    [game] = (await hall.ask(ListRecords(player=name), RecordsListed)).games
    assert (game.ejected, printed) == ([], str(game.scores))


async def test_the_clients_example_hosts_and_plays_a_game(hall):
    name, url = await hall.account()
    example = hall.shell.start(EXAMPLES / "table_client.py", url, program=sys.executable)
    first, *_, last = example.communicate()[0].splitlines()
    assert (first, last.endswith("forfeits=0)")) == (f"seat 0: {name}", True)


async def test_each_rogue_is_ejected_under_its_contract_and_the_others_finish(hall):
    async def outcome(rogue):
        name, url = await hall.account()
        bot = hall.shell.start("bot", "run", rogue_spec(hall.shell, rogue), "--url", url)
        await asyncio.to_thread(bot.stdout.readline)
        control = TimeControl(1, 0, 0) if ROGUES[rogue][1] == "timeout" else PATIENT
        create = CreateTable(game="dominoes", seats=[name, *HOUSE], time=control)
        record = await hall.record((await hall.ask(create)).table.id)
        bot.terminate()
        await asyncio.to_thread(bot.communicate)
        verify(record)
        return [(ejection.seat, ejection.contract) for ejection in record.ejections]

    outcomes = await asyncio.gather(*map(outcome, ROGUES))
    assert outcomes == [[(0, contract)] for _, contract in ROGUES.values()]


async def test_a_bot_that_hangs_at_one_table_plays_on_at_the_others(hall):
    source = """
        import time
        def play(turn):
            time.sleep(600 if turn.game == "guillotine" else 0)
            return turn.default
    """
    name, url = await hall.account()
    hall.shell.start("bot", "run", hall.shell.write("moody.py", source), "--url", url)
    stuck, *others = [
        (await hall.ask(CreateTable(game=game, seats=[name, *HOUSE], time=PATIENT))).table.id
        for game in ["guillotine", *["dominoes"] * 5]
    ]
    assert [(await hall.record(table)).ejections for table in others] == [[]] * 5
    await hall.ask(CloseTable(table=stuck))
    assert (await hall.record(stuck)).aborted == "the host stopped it"


async def test_a_person_follows_live_is_refused_kindly_and_can_catch_up(hall):
    _, url = await hall.account()
    async with Guest(url) as guest:
        client, create = guest.client, CreateTable(game="dominoes", strict=False)
        table = (await client.request(create, TableFound)).table
        await client.request(JoinTable(table=table.id, live=True, views=True), TableFound)
        await client.request(StartTable(table=table.id), TableFound)
        turn = await guest.next(YourTurn)
        assert turn.view["hands"] == [list(turn.legal), None, None, None]
        client.send(Play(game_id=turn.game_id, turn=turn.turn, move="pass"), turn.answer_to)
        assert (await guest.next(MoveRefused)).contract == "spinner-required"
        while isinstance(turn, YourTurn):
            client.send(
                Play(game_id=turn.game_id, turn=turn.turn, move=turn.default), turn.answer_to
            )
            turn = await guest.next(YourTurn | GameEnded)
        live = [it for it in guest.heard if isinstance(it, EventsHappened | GameEnded)]
        client.send(Sync(game_id=turn.game_id))
        assert (await guest.next(GameEnded)).events == [e for it in live for e in it.events]


async def test_a_table_is_its_hosts_and_opens_once_however_often_it_is_asked_for(hall):
    (host, host_url), (other, other_url) = await hall.account(), await hall.account()

    async def refusal(client, request):
        with pytest.raises(ParlourError) as caught:
            await client.request(request, TableFound | RecordFound)
        return caught.value.code

    async with Client(host_url) as hosting, Client(other_url) as stranger:
        create = CreateTable(id="once", game="dominoes", seats=[host])
        table = (await hosting.request(create, TableFound)).table
        assert (await hosting.request(create, TableFound)).table == table
        assert await refusal(hosting, CreateTable(game="dominoes", seats=[other])) == "forbidden"
        assert await refusal(stranger, JoinTable(table=table.id, seat=0)) == "seat-taken"
        assert await refusal(stranger, StartTable(table=table.id)) == "forbidden"
        await hosting.request(StartTable(table=table.id), TableFound)
        assert await refusal(stranger, CloseTable(table=table.id)) == "forbidden"
        await hosting.request(CloseTable(table=table.id), TableFound)
        record = await hall.record(table.id)
        assert await refusal(stranger, GetRecord(game_id=f"{record.id}0")) == "unknown-record"
