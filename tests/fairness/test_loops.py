"""`make bench ARGS=shares` times the same loops."""

import asyncio
import json
import urllib.request

import pytest
from pika.exceptions import AMQPError

from parlour._engine.house_games import MAX_HOUSE_GAMES
from parlour.client import Client
from parlour.messages import Done, Error
from parlour.messages.accounts import AccountsListed, ListAccounts, RemoveAccount
from parlour.messages.operations import GetStatus, StatusFound
from parlour.messages.tables import CreateTable, GetRecord, GetTable, RecordFound, TableFound
from parlour_tables.accounts.broker_admin import USER_LIMITS
from tests.fairness.loops import LOOPS, Scene, beside, megabytes
from tests.support.hall import Guest
from tests.support.plain import connect

MAX_GROWTH_MB = 100
SLOW = ["plays_at_a_thousand_tables"]


@pytest.mark.parametrize(
    "name", [pytest.param(it, marks=[pytest.mark.long] * (it in SLOW)) for it in LOOPS]
)
async def test_another_account_plays_its_game_beside_a_loop(hall, name):
    before = megabytes(hall)
    async with beside(hall, name) as scene:
        await scene.seconds()
        record = await hall.record(scene.played)
        assert (record.ejections, record.substituted) == ([], [0] * 4)
        assert scene.name not in (await hall.ask(ListAccounts(), AccountsListed)).suspended
        growth = {service: now - before[service] for service, now in megabytes(hall).items()}
        assert max(growth.values()) < MAX_GROWTH_MB, growth


async def test_a_game_and_the_operator_overtake_a_long_queue_whose_owner_is_named(hall):
    async with Scene(hall) as scene, Guest(scene.url) as looper:
        game_id = await scene.long_game(is_finished=True)
        for number in range(3000):
            looper.client.send(GetRecord(id=str(number), game_id=game_id))
        await looper.next(RecordFound)
        await scene.play()
        heaviest = []
        while heaviest[:1] != [scene.name]:
            replicas = (await hall.ask(GetStatus(), StatusFound)).replicas
            [heaviest] = (list(it.heaviest) for it in replicas if it.service == "tables")
            await asyncio.sleep(0.1)
        groups = json.loads((hall.home.path / "metrics.json").read_text())
        [address] = (it["targets"][0] for it in groups if it["labels"]["service"] == "tables")
        with urllib.request.urlopen(f"http://{address}/metrics") as metrics:
            assert f'parlour_account_share{{account="{scene.name}"}}' in metrics.read().decode()
        assert len(looper.heard) < 3000
    assert scene.name in hall.shell.run("status").stdout


async def test_only_a_full_queue_is_told_busy_and_the_client_waits_its_turn(hall):
    async with Scene(hall) as scene, Guest(scene.url) as looper:
        game_id = await scene.long_game(is_finished=True)
        for number in range(10):
            looper.client.send(GetRecord(id=str(number), game_id=game_id))
        for number in range(40):
            looper.client.send(CreateTable(id=str(number), game="chess", options={"": "x" * 10**6}))
        for number in range(12_000):
            looper.client.send(GetRecord(id=f"more{number}", game_id=game_id))
        while (refusal := await looper.next(Error)).code != "busy":
            pass
        assert 0 < refusal.retry_after <= 5
        await scene.play()


async def test_a_request_that_is_sent_again_while_it_waits_is_worked_once(hall):
    async with Guest((await hall.account())[1]) as guest:
        for request_id in [*["again"] * 50, "last"]:
            guest.client.send(GetTable(id=request_id, table="none"))
        while (await guest.next(Error)).id != "last":
            pass
        assert [it.id for it in guest.heard] == ["again", "last"]


async def test_an_order_of_house_games_is_queued_and_all_of_it_is_played(hall):
    create = CreateTable(game="dominoes", options={"deals": 1}, seats=["parlour.random"] * 4)
    async with Client((await hall.account())[1]) as client:
        asked = (client.request(create, TableFound) for _ in range(3 * MAX_HOUSE_GAMES))
        tables = [it.table for it in await asyncio.gather(*asked)]
    assert {it.state for it in tables} == {"playing"}
    for table in tables:
        record = await hall.record(table.id)
        assert (record.aborted, record.substituted) == (None, [0] * 4)


async def test_a_client_that_never_acknowledges_is_disconnected_and_told_why(hall):
    async with beside(hall, "never_acknowledges") as scene:
        _, complaint = await scene.looper.communicate()
        assert b"automatic acknowledgement" in complaint


async def test_an_account_has_only_so_many_channels(hall):
    name, url = await hall.account()
    with connect(url) as first:
        channels = [first.channel() for _ in range(USER_LIMITS["max-channels"])]
        with pytest.raises(AMQPError, match="maximum allowed"):
            connect(url).channel()
        assert all(it.is_open for it in channels)
    await hall.ask(RemoveAccount(name=name), Done)
