"""Two table managers at once."""

import asyncio
import os
import signal
import subprocess
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import astuple

from parlour import ParlourError
from parlour._remote.accounts import add_account
from parlour.client import Client, GameEvent
from parlour.messages.games import GameEnded
from parlour.messages.tables import CreateTable, GetTable, JoinTable, TableFound
from parlour_ops.stack.local import plan
from tests.support.sessions import HOUSE, SHORT, People, until
from tests.support.shell import wait_for


@pytest.fixture
def replica(hall, tmp_path):
    """A second table manager, whose log is the file `replica.log`."""
    service = plan.service("tables", hall.home, hall.ports, "tables-under-test")
    health = plan.health_file(hall.home, service.name)
    health.unlink(missing_ok=True)
    with (
        (tmp_path / "replica.log").open("w") as log,
        subprocess.Popen(
            service.command, env=os.environ | service.environment, stdout=log, stderr=log
        ) as process,
    ):
        try:
            wait_for(health.exists)
            yield process
        finally:
            process.kill()


async def test_fifty_clients_racing_for_four_seats_leave_exactly_four_seated(
    hall, replica, tmp_path
):
    async def attempt(client, table):
        try:
            await client.request(JoinTable(table=table), TableFound, timeout=90)
        except ParlourError as error:
            return error.code
        return "seated"

    async with AsyncExitStack() as stack:
        operator = await stack.enter_async_context(Client(hall.url))
        urls = [await add_account(operator, hall.url, f"racer{it}") for it in range(50)]
        clients = [await stack.enter_async_context(Client(url)) for url in urls]
        for _ in range(5):
            create = CreateTable(game="dominoes", auto_start=False)
            table = (await operator.request(create, TableFound)).table.id
            answers = await asyncio.gather(*(attempt(client, table) for client in clients))
            told = [
                it.name for it, answer in zip(clients, answers, strict=True) if answer == "seated"
            ]
            seats = (await operator.request(GetTable(table=table), TableFound)).table.seats
            assert sorted(answers) == ["seated"] * 4 + ["table-full"] * 46
            assert sorted(seat.name for seat in seats) == sorted(told)
    assert "JoinTable" in (tmp_path / "replica.log").read_text()
    assert '"player": "racer' in hall.log("tables")


async def test_a_result_counts_once_although_the_managers_are_killed_as_games_end(hall, replica):
    async def finish(table, at_the_end):
        ended = []
        table.on(
            GameEvent, lambda it: isinstance(it.notice, GameEnded) and ended.append(at_the_end())
        )
        while await until(lambda: bool(ended) or table.turn) is not True:
            await table.play(table.turn.default)

    async with People(hall) as people:
        player = await people()
        tables = [
            await player.create_table("dominoes", seats=[player.name, *HOUSE], **SHORT)
            for _ in range(3)
        ]
        for table in tables:
            await table.connect()
            await until(lambda table=table: table.turn)
        await finish(tables[0], lambda: None)  # both managers race to count it
        await finish(tables[1], replica.kill)  # perhaps while it counts
        hall.signal("tables", signal.SIGSTOP)
        try:
            await finish(tables[2], lambda: None)
            assert hall.redis.hexists("owed:tables", tables[2].table.game_id)
        finally:
            hall.signal("tables")  # having been told, and before it has counted
        await until(lambda: all(table.state == "done" for table in tables))
        assert [table.table.played for table in tables] == [1, 1, 1]
        assert sum(astuple((await player.stats("dominoes")).results)) == 3
        assert len([game async for game in player.games(player=player.name)]) == 3
