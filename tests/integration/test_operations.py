import asyncio
import json
import signal
import urllib.request
from contextlib import suppress

import pytest
from pika.exceptions import AMQPError
from yarl import URL

from parlour import verify
from parlour._protocol.names import HALL
from parlour._protocol.routes import INBOX_ARGUMENTS
from parlour._service.flood import BURST_MESSAGES
from parlour.messages.games import GameEnded, Play, YourTurn
from parlour.messages.operations import GetStatus, StatusFound
from parlour.messages.tables import CloseTable, CreateTable, TimeControl
from parlour_ops.home import broker_url
from parlour_ops.stack.services import service_names
from tests.support.hall import Guest, Hall
from tests.support.plain import body, connect, properties
from tests.support.shell import wait_for

HOUSE = ["parlour.random"] * 3
PATIENT = TimeControl(move=100)


async def open_turn(hall, guest, time=PATIENT):
    seats = [guest.client.name, *HOUSE]
    table = (
        await hall.ask(CreateTable(game="dominoes", options={"deals": 1}, seats=seats, time=time))
    ).table
    while (turn := await guest.next(YourTurn)).game_id != table.game_id:
        pass
    return turn


async def play_on(guest, turn):
    game_id = turn.game_id
    while not (isinstance(turn, GameEnded) and turn.game_id == game_id):
        if isinstance(turn, YourTurn) and turn.game_id == game_id:
            guest.client.send(
                Play(game_id=game_id, turn=turn.turn, move=turn.default), turn.answer_to
            )
        turn = await guest.next(YourTurn | GameEnded)


def test_every_service_has_metrics_and_a_health_check(hall):
    hall.shell.run("play", "dominoes", "--stack")
    groups = json.loads((hall.home.path / "metrics.json").read_text())
    addresses = {group["labels"]["service"]: group["targets"][0] for group in groups}
    assert sorted(addresses) == service_names()

    def get(service, path):
        with urllib.request.urlopen(f"http://{addresses[service]}/{path}") as response:
            return response.read().decode()

    assert all(get(service, "health") == "200 OK" for service in addresses)
    assert all("parlour_healthy 1.0" in get(service, "metrics") for service in addresses)
    wait_for(lambda: "parlour_moves_total 0.0" not in get("dominoes", "metrics"))
    assert "Moves/s" in hall.shell.run("status").stdout


async def test_play_stops_while_redis_is_out_of_memory_and_then_resumes(hall):
    async with Guest((await hall.account())[1]) as guest:
        turn = await open_turn(hall, guest, TimeControl(1, 0, 30))
        stops = hall.log("dominoes").count("play is stopped")
        hall.redis.config_set("maxmemory", 1)
        try:
            playing = asyncio.create_task(play_on(guest, turn))
            await asyncio.to_thread(
                wait_for, lambda: hall.log("dominoes").count("play is stopped") > stops
            )
            await asyncio.sleep(2)
            assert not playing.done()
        finally:
            hall.redis.config_set("maxmemory", 0)
        await playing
    assert "maxmemory" in hall.log("dominoes")
    assert (await hall.record(turn.setup.table)).ejections == []


async def test_a_flood_costs_nobody_else_anything_and_suspends_its_sender(hall):
    (flooder, flooder_url), (_, url) = await hall.account("flooder"), await hall.account()
    async with Guest(url) as guest:
        turn = await open_turn(hall, guest, TimeControl(2, 0, 30))
        unasked = body({"type": "play", "game_id": turn.game_id, "turn": 0, "move": "pass"})

        def flood():
            with suppress(AMQPError), connect(flooder_url) as connection:  # it is disconnected
                channel = connection.channel()
                for _ in range(3 * BURST_MESSAGES):
                    channel.basic_publish(
                        "parlour.commands", turn.answer_to, unasked, properties(flooder)
                    )

        flooding = asyncio.create_task(asyncio.to_thread(flood))
        tables = []
        while not flooding.done():
            await play_on(guest, turn)
            tables.append(turn.setup.table)
            turn = await open_turn(hall, guest, TimeControl(2, 0, 30))
        await hall.ask(CloseTable(table=turn.setup.table))
    for table in tables:
        record = await hall.record(table)
        assert (record.ejections, record.substituted) == ([], [0] * 4)
    wait_for(
        lambda: (
            "refuses" in hall.shell.run("table", "list", "--url", flooder_url, status=None).stderr
        )
    )
    assert f"{flooder} (suspended)" in hall.shell.run("account", "list").stdout
    hall.shell.run("account", "resume", flooder)
    hall.shell.run("table", "list", "--url", flooder_url)


async def test_an_inbox_that_nobody_reads_stays_bounded(hall):
    name, _ = await hall.account()
    limit = INBOX_ARGUMENTS["x-max-length"]
    with connect(broker_url(HALL, hall.home.secrets().broker, hall.ports.broker)) as connection:
        channel = connection.channel()
        for _ in range(2 * limit):
            channel.basic_publish("", f"inbox.{name}", body())
        channel.confirm_delivery()
        channel.basic_publish("", f"inbox.{name}", body())
        assert channel.queue_declare(f"inbox.{name}", passive=True).method.message_count == limit


@pytest.mark.long
@pytest.mark.timeout(400)
async def test_an_open_hall_with_replicas_hands_over_and_survives_a_round_trip(tmp_path):
    hall = Hall(tmp_path)
    hall.shell.run(
        "up",
        "--keep-days",
        1,
        "--scale",
        "Dominoes=2",
        "--listen",
        "127.0.0.1",
        "--public-host",
        "localhost",
    )
    with hall:
        url = hall.shell.run("account", "add", "Zoë").stdout.strip()
        assert (URL(url).scheme, URL(url).host) == ("amqps", "localhost")
        untrusting = URL(url).with_query(None)
        assert "CERTIFICATE_VERIFY_FAILED" in hall.shell.refusal(
            "table", "list", "--url", untrusting
        )

        async def tables_held():
            replicas = (await hall.ask(GetStatus(), StatusFound)).replicas
            return [it.tables for it in replicas if it.service == "dominoes"]

        async with Guest(url) as guest:
            turns = [await open_turn(hall, guest) for _ in range(4)]
            assert len({turn.answer_to for turn in turns}) == 2
            hall.signal("dominoes", signal.SIGTERM)
            while 4 not in await tables_held():
                await asyncio.sleep(0.2)
            assert '"event": "stopped"' in hall.log("dominoes")
            await play_on(guest, (await open_turn(hall, guest)))
        hall.shell.run("backup", "hall.backup")
        records = hall.shell.run("records", "export").stdout
        hall.shell.run("account", "add", "latecomer")
        assert "--replace" in hall.shell.refusal("restore", "hall.backup")
        hall.shell.run("restore", "hall.backup", "--replace")
        assert hall.shell.run("account", "list").stdout == "local\nZoë\n"
        assert hall.shell.run("records", "export").stdout == records != ""
        async with Guest(url) as guest:
            resumed = await guest.next(YourTurn)
            [before] = [turn for turn in turns if turn.game_id == resumed.game_id]
            assert resumed.events == before.events
            await play_on(guest, resumed)
        verify(await hall.record(before.setup.table))
