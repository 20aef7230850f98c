"""Unpacks incoming messages, and queues them so that accounts take turns.

`Usage` counts the time and bytes that each account costs, which sets the order of turns.
`FloodMeter` counts the messages that lead to no work, and bans a sender of too many.
"""

import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Final, NamedTuple

import msgspec

from parlour._amqp.bus import Bus, Delivery
from parlour._protocol.internal_messages import InternalMessage
from parlour._protocol.names import HALL, account_of
from parlour._protocol.routes import to_sender
from parlour._protocol.wire import MAX_BODY_BYTES, decode_json, readable_fields, unpack_body
from parlour._service import metrics
from parlour._service.fair_queue import FairQueue
from parlour._service.flood import BYTES_PER_MESSAGE, FloodMeter
from parlour._service.usage import Usage
from parlour._store.archive import DatabaseAway
from parlour.errors import ErrorCode, ParlourError
from parlour.messages import Error, Message


class Received(NamedTuple):
    delivery: Delivery
    """The delivery's body is left empty, to save memory."""
    message: Any


class _TypeAndId(msgspec.Struct):
    type: str = ""
    id: str = ""


class _Waiting(NamedTuple):
    delivery: Delivery
    encoded: bytes
    key: Hashable


MIN_RETRY_SECONDS: Final = 0.1
MAX_RETRY_SECONDS: Final = 5.0
_type_and_id: Final = msgspec.json.Decoder(_TypeAndId)
_WAKE_UPS: Final = ("wake", "check_inbox")
"""The messages by which another service says that there is work to look for."""
_SYNCS: Final = ("sync", "relayed_sync")
"""These ask for a game's state. They have no id, but answering one of two copies is enough."""


class Intake:
    """Queues requests still encoded, since a decoded request takes many times more memory."""

    def __init__(self, bus: Bus, decoder: msgspec.json.Decoder[Any]) -> None:
        self.usage = Usage()
        self.flood_meter = FloodMeter()
        self.queue: FairQueue[_Waiting] = FairQueue(self.usage)
        self.longest_wait = 0.0
        self.on_unreadable: Callable[[Delivery, ParlourError, dict[str, Any]], None] | None = None
        """Called for a message that cannot be decoded, with whatever fields could be read."""
        self._bus = bus
        self._decoder = decoder
        self._wake_ups: dict[bytes, Delivery] = {}
        self._key_being_handled: Hashable = None
        self._dropped = 0
        """How many messages of the current body `enqueue` has dropped."""

    def take(self, delivery: Delivery, receive: Callable[[Delivery, msgspec.Raw], None]) -> None:
        """Call `receive` for each message of a body. It handles the message, or calls `enqueue`."""
        sender, reply_to, body, arrived = delivery
        if self.flood_meter.is_banned(sender, arrived):
            return
        delivery, self._dropped = Delivery(sender, reply_to, b"", arrived), 0
        extra_for_size = len(body) // BYTES_PER_MESSAGE
        try:
            if len(body) > MAX_BODY_BYTES and sender != HALL:  # HALL is the services' account
                raise ParlourError(ErrorCode.TOO_LARGE, f"a body is at most {MAX_BODY_BYTES} bytes")
            items = unpack_body(body)
        except ParlourError as error:
            self.flood_meter.charge(sender, arrived, extra_for_size)
            self._refuse(delivery, error, {})
            return
        if not items:  # an empty body counts as one useless message
            self.flood_meter.charge(sender, arrived, 1 + extra_for_size)
        for item in items:
            receive(delivery, item)
        if self._dropped:
            self.flood_meter.charge_dropped(sender, arrived, self._dropped + extra_for_size)
        if sender != HALL:
            self.usage.charge(account_of(sender), time.monotonic() - arrived, len(body))

    def enqueue(self, delivery: Delivery, item: msgspec.Raw, account: str | None = None) -> None:
        """Queue a message for the turn of `account`, which by default is its sender's."""
        account, encoded = account or account_of(delivery.sender), bytes(item)
        try:
            heading = decode_json(encoded, _type_and_id)
        except ParlourError:
            self.read(delivery, item)  # this fails too, and tells the sender why
            return
        if heading.type in _WAKE_UPS and delivery.sender == HALL:
            self._wake_ups[encoded] = delivery
            return
        drops_copies = heading.id or heading.type in _SYNCS
        key = (delivery.sender, delivery.reply_to, encoded) if drops_copies else None
        is_being_handled = heading.id and key == self._key_being_handled
        if is_being_handled or (key and self.queue.holds(account, key)):
            self._dropped += 1
        elif self.queue.is_full(account):
            self._dropped += 1
            waited = delivery.arrived - self.queue.oldest(account).delivery.arrived
            self.refuse_as_busy(delivery, heading.id, "too many of your requests wait", waited)
        else:
            self.queue.put(account, _Waiting(delivery, encoded, key), key, len(encoded))

    def turns(self, seconds: float) -> Iterator[Received]:
        """Yield the wake-up messages first, and then requests for about `seconds`."""
        wake_ups, self._wake_ups = self._wake_ups, {}
        for encoded, delivery in wake_ups.items():
            if (message := self.read(delivery, encoded)) is not None:
                yield Received(delivery, message)
        try:
            for delivery, encoded, key in self.queue.turns(seconds):
                self._key_being_handled = key
                self.longest_wait = max(self.longest_wait, time.monotonic() - delivery.arrived)
                if (message := self.read(delivery, encoded)) is not None:
                    yield Received(delivery, message)
        finally:
            self._key_being_handled = None

    def read(self, delivery: Delivery, item: msgspec.Raw | bytes) -> Any:
        """Decode a message. If that fails, tell its sender why and return None."""
        try:
            message = decode_json(item, self._decoder)
            if isinstance(message, InternalMessage) and delivery.sender != HALL:
                raise ParlourError(ErrorCode.FORBIDDEN, "only the hall may send that")
        except ParlourError as error:
            extra_for_size = len(item) // BYTES_PER_MESSAGE
            self.flood_meter.charge(delivery.sender, delivery.arrived, extra_for_size)
            self._refuse(delivery, error, readable_fields(item))
            return None
        return message

    def reply(self, delivery: Delivery, message: Message) -> None:
        size = self._bus.post(to_sender(delivery.sender, delivery.reply_to), message)
        self.usage.charge(account_of(delivery.sender), size=size)

    def refuse_as_busy(self, delivery: Delivery, request_id: str, why: str, seconds: float) -> None:
        metrics.BUSY.inc()
        seconds = round(min(max(seconds, MIN_RETRY_SECONDS), MAX_RETRY_SECONDS), 1)
        if delivery.sender != HALL:
            message = f"{why}; try again in {seconds} s"
            refusal = Error(id=request_id[:64], code=ErrorCode.BUSY, message=message)
            refusal.retry_after = seconds
            self.reply(delivery, refusal)

    def _refuse(self, delivery: Delivery, error: ParlourError, fields: dict[str, Any]) -> None:
        metrics.REFUSALS.inc()
        self.flood_meter.charge(delivery.sender, delivery.arrived)
        given = fields.get("id")
        self.reply(delivery, refusal_of(given[:64] if isinstance(given, str) else "", error))
        if self.on_unreadable:
            self.on_unreadable(delivery, error, fields)


def refusal_of(request_id: str, error: ParlourError) -> Error:
    retry_after = 1.0 if isinstance(error, DatabaseAway) else None
    return Error(id=request_id, code=error.code, message=error.message, retry_after=retry_after)
