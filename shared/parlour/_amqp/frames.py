"""Publishing many bodies in one write.

aiormq marshals the same method and properties anew for each body, and writes each by itself. With
a connection for every player, that is a quarter of an engine's work.
"""

import asyncio
import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final

from aiormq import Channel, spec
from aiormq.abc import ChannelFrame
from pamqp import constants, frame

from parlour._protocol import Route

_FRAME: Final = struct.Struct(">BHI")
_CONTENT_HEADER: Final = struct.Struct(">HxxQ")


async def publish(
    channel: Channel, user: str, bodies: Iterable[tuple[Route, bytes]], *, wait: bool
) -> None:
    """With `wait`, it returns only when the bytes have been written."""
    payload = b"".join(part for each in bodies for part in _frames(channel, user, *each))
    while channel.write_queue.full() and not channel.is_closed:  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    if channel.is_closed:
        raise ConnectionError("the connection was closed")
    written = asyncio.get_running_loop().create_future() if wait else None
    channel.write_queue.put_nowait(ChannelFrame(payload, should_close=False, drain_future=written))
    if written is not None:
        await written


def _frames(channel: Channel, user: str, route: Route, body: bytes) -> Iterator[bytes]:
    method, properties = _preamble(channel.number, user, route)
    yield method
    header = _CONTENT_HEADER.pack(spec.Basic.frame_id, len(body)) + properties
    yield _frame(constants.FRAME_HEADER, channel.number, header)
    for start in range(0, len(body), channel.max_content_size):
        piece = body[start : start + channel.max_content_size]
        yield _frame(constants.FRAME_BODY, channel.number, piece)


def _frame(kind: int, channel: int, payload: bytes) -> bytes:
    return _FRAME.pack(kind, channel, len(payload)) + payload + constants.FRAME_END_CHAR


@lru_cache(maxsize=4096)
def _preamble(channel: int, user: str, route: Route) -> tuple[bytes, bytes]:
    method = spec.Basic.Publish(exchange=route.exchange, routing_key=route.key)
    properties = spec.Basic.Properties(user_id=user, reply_to=route.reply_to)
    return frame.marshal(method, channel), properties.marshal()
