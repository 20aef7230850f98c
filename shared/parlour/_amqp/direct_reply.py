"""Telling the broker's own direct reply-to keys from whatever else a client puts in `reply_to`.

Any other name would let a player have a service write into someone's inbox. A made-up key is no
better: publishing to one makes RabbitMQ 3.10 close the service's connection.
"""

import asyncio
import base64
import binascii
import re
from functools import lru_cache
from typing import Final

from aio_pika.abc import AbstractChannel, AbstractQueue
from aiormq import spec

from parlour._protocol.routes import DIRECT_REPLY

_KEY: Final = re.compile(re.escape(DIRECT_REPLY) + r"\.([A-Za-z0-9+/=]+)\.[A-Za-z0-9+/=]+")
_PROCESS_BYTES: Final = 12
"""A key starts with an Erlang process's id: the broker's node, followed by this many bytes."""


@lru_cache(maxsize=4096)
def node_of(key: str | None) -> bytes | None:
    if found := _KEY.fullmatch(key or ""):
        try:
            process = base64.b64decode(found[1], validate=True)
        except binascii.Error:
            return None
        if base64.b64encode(process).decode() == found[1]:
            return process[:-_PROCESS_BYTES]
    return None


async def brokers_node(channel: AbstractChannel, empty: AbstractQueue) -> bytes | None:
    """Have the broker make a key, by sending a request to a queue that nobody else reaches."""
    raw = await channel.get_underlay_channel()
    await raw.basic_consume(DIRECT_REPLY, lambda _: asyncio.sleep(0), no_ack=True)
    request = spec.Basic.Properties(reply_to=DIRECT_REPLY)
    await raw.basic_publish(b"", routing_key=empty.name, properties=request)
    return node_of((await empty.get(no_ack=True)).reply_to)
