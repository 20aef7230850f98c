"""An AMQP body is a versioned list of messages."""

from collections.abc import Iterator, Sequence
from typing import Any, Final, TypeVar

import msgspec

from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError

VERSION: Final = 1
MAX_BODY_BYTES: Final = 1 << 20
"""The limit for a player's body. The hall's own may be as large as one record."""
MAX_MESSAGES: Final = 1000

T = TypeVar("T")


class _Envelope(msgspec.Struct):
    version: int
    messages: list[msgspec.Raw]


_envelopes: Final = msgspec.json.Decoder(_Envelope)
encode_json: Final = msgspec.json.Encoder().encode
_BODY: Final = b'{"version":%d,"messages":[%%b]}' % VERSION


def pack_bodies(messages: Sequence[bytes]) -> Iterator[bytes]:
    """Put encoded messages in as few bodies as the limits allow."""
    if len(messages) == 1:
        yield _BODY % messages[0]
        return
    start = size = 0
    for end, message in enumerate(messages):
        size += len(message) + 1
        if end > start and (end - start == MAX_MESSAGES or size > MAX_BODY_BYTES - 64):
            yield _BODY % b",".join(messages[start:end])
            start, size = end, len(message) + 1
    yield _BODY % b",".join(messages[start:])


def unpack_body(body: bytes) -> list[msgspec.Raw]:
    """The messages of a body, still encoded, so that a bad one spoils no other."""
    envelope = decode_json(body, _envelopes)
    if envelope.version != VERSION:
        message = f"this hall speaks version {VERSION} of the protocol"
        raise ParlourError(ErrorCode.BAD_VERSION, message)
    if len(envelope.messages) > MAX_MESSAGES:
        raise ParlourError(ErrorCode.TOO_LARGE, f"a body holds at most {MAX_MESSAGES} messages")
    return envelope.messages


def decode_json(data: bytes | msgspec.Raw, decoder: msgspec.json.Decoder[T]) -> T:
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError) as error:
        raise ParlourError(ErrorCode.MALFORMED, printable(str(error), 200)) from None


def readable_fields(message: msgspec.Raw | bytes) -> dict[str, Any]:
    """Whatever fields can be read from a message that was refused."""
    try:
        return msgspec.json.decode(message, type=dict[str, Any])
    except (ValueError, RecursionError):
        return {}
