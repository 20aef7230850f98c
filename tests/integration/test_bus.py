"""The frames that the bus builds itself, and what a client leaves alone."""

import asyncio
import socket
import subprocess
import sys

import aio_pika
import pytest
from yarl import URL

from parlour._amqp.bus import Bus
from parlour._amqp.link import Link
from parlour._amqp.queues import ClientQueues
from parlour._protocol.names import HALL
from parlour._protocol.routes import to_inbox
from parlour.messages import Error
from parlour_ops.stack.local.plan import service
from tests.support.hall import Guest


async def test_bodies_of_any_size_and_number_arrive_whole_and_in_order(hall):
    name, url = await hall.account()
    sent = [Error(code=str(size), message="é" * size) for size in (0, 1, 70_000, 400_000, 1)]
    bus = Bus(
        service("bots", hall.home, hall.ports).environment["PARLOUR_BROKER_URL"],
        ClientQueues(inbox=False),
    )
    async with Guest(url) as guest:
        await bus.open(print, wait=False)
        assert bus.user == HALL
        for message in sent:
            bus.post(to_inbox(name), message)
            await asyncio.sleep(0)
        await bus.close()
        assert [await guest.next(Error) for _ in sent] == sent


async def test_a_connection_that_failed_leaves_nothing_for_its_finaliser_to_close(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = URL(f"amqp://127.0.0.1:{closed.getsockname()[1]}")
        connection = aio_pika.Connection(url)
        monkeypatch.setattr(aio_pika, "Connection", lambda _: connection)
        with pytest.raises(ConnectionError):
            await Link(print, print).connect(url, 9)
    assert connection.is_closed


def test_a_client_neither_patches_pamqp_nor_loads_the_servers_code():
    program = """
import sys
from pamqp.header import ContentHeader
before = ContentHeader.unmarshal
from parlour.client import Client
Client("amqp://name:password@127.0.0.1:1/")
servers = {"redis", "sqlalchemy", "parlour._service"}
print(ContentHeader.unmarshal is before, servers & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True set()\n"
