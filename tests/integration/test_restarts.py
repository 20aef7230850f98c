import asyncio
import signal

import psutil
import pytest

from parlour import verify
from parlour.messages.games import GameEnded, Play, YourTurn
from parlour.messages.tables import CreateTable, TimeControl
from tests.support.hall import Guest, Hall
from tests.support.shell import wait_for

SLOW = "import time\ndef play(turn):\n    time.sleep(0.02)\n    return turn.default"


async def play_through(hall, mishap):
    """Play with a clock that is shorter than the outage, and keep all that was announced."""
    name, url = await hall.account()
    seats = [name, "parlour.random", "parlour.heuristic", "parlour.random"]
    create = CreateTable(game="dominoes", seats=seats, time=TimeControl(2.5, 0, 30))
    announced, turns = {}, 0
    async with Guest(url) as guest:
        table = (await hall.ask(create)).table
        while True:
            news = await guest.next(YourTurn | GameEnded)
            for number, event in enumerate(news.events, news.first):
                assert announced.setdefault(number, event) == event
            if isinstance(news, GameEnded):
                break
            guest.client.send(
                Play(game_id=news.game_id, turn=news.turn, move=news.default), news.answer_to
            )
            if (turns := turns + 1) == 10:
                await mishap()
    record = await hall.record(table.id)
    verify(record)
    assert (record.ejections, record.substituted) == ([], [0] * 4)
    assert sorted(announced) == list(range(len(record.events)))
    assert all(it == record.events[at] for at, it in announced.items() if it["type"] != "dealt")


@pytest.mark.parametrize("victim", ["dominoes", "redis", "rabbitmq"])
async def test_a_kill_in_mid_game_loses_nothing_and_ejects_nobody(hall, victim):
    async def kill():
        hall.signal(victim)

    await play_through(hall, kill)


async def test_a_frozen_broker_costs_no_player_time(hall):
    async def freeze():
        hall.signal("rabbitmq", signal.SIGSTOP)
        asyncio.get_running_loop().call_later(4, hall.signal, "rabbitmq", signal.SIGCONT)

    await play_through(hall, freeze)


async def test_a_bot_that_is_restarted_resumes_its_seat(hall):
    name, url = await hall.account()
    run = "bot", "run", hall.shell.write("slow.py", SLOW), "--url", url
    bot = hall.shell.start(*run)
    seats = [name, *["parlour.random"] * 3]
    create = CreateTable(game="dominoes", seats=seats, time=TimeControl(move=60))
    table = (await hall.ask(create)).table
    wait_for(lambda: hall.redis.llen(f"journal:{table.id}-1") > 20)
    bot.kill()
    hall.signal("bots")
    hall.shell.start(*run)
    record = await hall.record(table.id)
    assert (record.ejections, record.substituted) == ([], [0] * 4)


@pytest.mark.long
@pytest.mark.timeout(400)
async def test_a_hall_keeps_its_data_across_down_and_copes_with_taken_ports(hall, tmp_path):
    with Hall(tmp_path) as second:
        name, _ = await second.account()
        create = CreateTable(game="dominoes", seats=["parlour.random"] * 4)
        record = await second.record((await second.ask(create)).table.id)
        pids = [it["pid"] for it in second.shell.json_lines("status")[0]["processes"]]
        second.signal("supervisor")
        second.shell.run("down")
        assert not any(map(is_running, pids))
        second.home.write(
            second.home.path / "ports.json", (hall.home.path / "ports.json").read_bytes()
        )
        assert f"Port {hall.ports.broker} is taken" in second.shell.run("up").stdout
        assert second.shell.run("account", "list").stdout.split() == ["local", name]
        assert await second.record(record.table) == record
        assert "game ended" in second.shell.run("logs", "dominoes").stdout


def is_running(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
