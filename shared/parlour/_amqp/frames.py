"""The AMQP frames of a message, written and read directly.

aiormq spends several objects, queues and a task on each message. With a connection for every
player, that is most of what a hall and its clients do.
"""

import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Final, NamedTuple, TypeAlias

from aiormq import spec
from pamqp import frame
from pamqp.constants import FRAME_BODY, FRAME_END_CHAR, FRAME_HEADER, FRAME_HEARTBEAT, FRAME_METHOD

from parlour._protocol.routes import Route

_START: Final = struct.Struct(">BHI")
"""A frame's kind, its channel and the size of its payload."""
_HEADER_START: Final = struct.Struct(">BHIHxx")
_BODY_SIZE: Final = struct.Struct(">Q")
_DELIVER: Final = spec.Basic.Deliver.index.to_bytes(4)
_ALARMS: Final = (
    spec.Connection.Blocked.index.to_bytes(4),
    spec.Connection.Unblocked.index.to_bytes(4),
)
_KINDS: Final = frozenset((FRAME_METHOD, FRAME_HEADER, FRAME_BODY, FRAME_HEARTBEAT))
_MAX_CACHED_BYTES: Final = 400

Deliver: TypeAlias = Callable[[str | None, str | None, bytes], None]
"""A function that takes a message's `user_id`, its `reply_to` and its body."""


class Channel(NamedTuple):
    number: int
    user: str
    max_body_frame: int


def message_frames(channel: Channel, route: Route, body: bytes) -> bytes:
    number, _, most = channel
    before, after = _around_size(channel, route)
    parts = [before, _BODY_SIZE.pack(len(body)), after]
    for start in range(0, len(body), most):
        piece = body[start : start + most]
        parts += _START.pack(FRAME_BODY, number, len(piece)), piece, FRAME_END_CHAR
    return b"".join(parts)


@lru_cache(maxsize=4096)
def _around_size(channel: Channel, route: Route) -> tuple[bytes, bytes]:
    """The method and the header, which differ between messages only in the body's size."""
    method = spec.Basic.Publish(exchange=route.exchange, routing_key=route.key)
    properties = spec.Basic.Properties(user_id=channel.user, reply_to=route.reply_to).marshal()
    size = 4 + _BODY_SIZE.size + len(properties)
    header = _HEADER_START.pack(FRAME_HEADER, channel.number, size, spec.Basic.frame_id)
    return frame.marshal(method, channel.number) + header, properties + FRAME_END_CHAR


class FrameReader:
    """Takes the deliveries and the alarms out of a stream that has one channel."""

    def __init__(self, deliver: Deliver, on_alarm: Callable[[str | None], None]) -> None:
        """`on_alarm` is given the broker's reason for blocking the connection, and later None."""
        self.has_delivered = False
        self._deliver = deliver
        self._on_alarm = on_alarm
        self._unread = b""
        self._is_delivering = False
        self._sender: tuple[str | None, str | None] = None, None
        self._pieces: list[bytes] = []
        self._missing = 0

    def feed(self, data: bytes) -> bytes:
        """Handle the deliveries and alarms in `data`, and return the other frames for aiormq."""
        data, at, others = self._unread + data, 0, b""
        while at + _START.size <= len(data):
            kind, _, size = _START.unpack_from(data, at)
            start = at + _START.size
            end = start + size
            if kind not in _KINDS:  # not AMQP, which aiormq will say
                others, at = others + data[at:], len(data)
                break
            if end >= len(data):
                break
            if kind == FRAME_METHOD and data.startswith(_DELIVER, start):
                self._is_delivering = self.has_delivered = True
            elif kind == FRAME_HEADER and self._is_delivering:
                [self._missing] = _BODY_SIZE.unpack_from(data, start + 4)
                self._is_delivering = self._missing > 0
                read = _cached_sender if size < _MAX_CACHED_BYTES else _sender
                self._sender = read(data[start + 12 : end])
                if not self._missing:
                    self._deliver(*self._sender, b"")
            elif kind == FRAME_BODY and self._is_delivering:
                self._pieces.append(data[start:end])
                self._missing -= size
                if self._missing <= 0:
                    body, self._pieces, self._is_delivering = b"".join(self._pieces), [], False
                    self._deliver(*self._sender, body)
            elif kind == FRAME_METHOD and data.startswith(_ALARMS, start):
                self._on_alarm(getattr(frame.unmarshal(data[at : end + 1])[2], "reason", None))
            else:
                others += data[at : end + 1]
            at = end + 1
        self._unread = data[at:]
        return others


def _sender(properties: bytes) -> tuple[str | None, str | None]:
    """Read `user_id` and `reply_to`. Other properties are skipped, so a bad one does no harm."""
    flags, at, found = int.from_bytes(properties[:2]), 2, {}
    for name, flag in spec.Basic.Properties.flags.items():
        if flags & flag:
            kind = spec.Basic.Properties.amqp_type(name)
            prefix = {"shortstr": 1, "table": 4}.get(kind, 0)
            fixed_size = {"octet": 1, "timestamp": 8}.get(kind)
            size = fixed_size or int.from_bytes(properties[at : at + prefix])
            found[name] = properties[at + prefix : at + prefix + size]
            at += prefix + size
    user = found.get("user_id", b"").decode(errors="replace")
    reply_to = found.get("reply_to", b"").decode(errors="replace")
    return user or None, reply_to or None


_cached_sender: Final = lru_cache(maxsize=4096)(_sender)
