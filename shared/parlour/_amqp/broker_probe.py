"""Asks whether a broker takes messages, with no service involved."""

import asyncio
from contextlib import suppress

import aiormq

from parlour._amqp.bus import explain, read_url
from parlour._amqp.link import Link, alarm_error


async def probe_broker(url: str, timeout: float) -> None:
    """Raise `ParlourError` with the reason if the broker takes no messages at the hall's URL."""
    address, connection = read_url(url), None
    outcome: asyncio.Queue[str | None] = asyncio.Queue()
    try:
        async with asyncio.timeout(timeout):
            link = Link(lambda *_: None, outcome.put_nowait)
            connection = await aiormq.connect(address, transport_factory=link)
            channel = await connection.channel()
            confirmed = asyncio.ensure_future(channel.basic_publish(b"", routing_key="parlour"))
            confirmed.add_done_callback(lambda _: outcome.put_nowait(None))
            try:
                alarm = await outcome.get()
                if alarm is None:
                    await confirmed
            finally:
                confirmed.cancel()
    except Exception as error:
        raise explain(address, error) from None
    finally:
        if connection is not None:
            with suppress(Exception):
                await connection.close(timeout=0.5)
    if alarm is not None:
        raise alarm_error(alarm)
