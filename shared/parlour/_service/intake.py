"""From the bodies that arrive to the messages that a service handles, in turns by account."""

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
from parlour._service.fair_queue import RETRY_SECONDS, FairQueue
from parlour._service.flood import BYTES_PER_MESSAGE, FloodMeter
from parlour._service.usage import Usage
from parlour._store.archive import DatabaseAway
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Error, Message


class Received(NamedTuple):
    delivery: Delivery
    """The delivery's body is left empty, to save memory."""
    message: Any


class _Heading(msgspec.Struct):
    type: str = ""
    id: str = ""


class _Waiting(NamedTuple):
    delivery: Delivery
    encoded: bytes
    key: Hashable


_headings: Final = msgspec.json.Decoder(_Heading)
_NUDGES: Final = ("wake", "check_inbox")
_SYNCS: Final = ("sync", "relayed_sync")


class Intake:
    """Queues requests still encoded, since a decoded request takes many times more memory."""

    def __init__(self, bus: Bus, decoder: msgspec.json.Decoder[Any]) -> None:
        self.usage = Usage()
        self.meter = FloodMeter()
        self.queue: FairQueue[_Waiting] = FairQueue(self.usage)
        self.longest_wait = 0.0
        self.on_unreadable: Callable[[Delivery, ParlourError, dict[str, Any]], None] | None = None
        """Called for a message that cannot be decoded, with whatever fields could be read."""
        self._bus = bus
        self._decoder = decoder
        self._nudges: dict[bytes, Delivery] = {}
        self._in_hand: Hashable = None
        self._surplus = 0

    def take(self, delivery: Delivery, receive: Callable[[Delivery, msgspec.Raw], None]) -> None:
        """Call `receive` for each message of a body."""
        sender, reply_to, body, arrived = delivery
        if self.meter.is_banned(sender, arrived):
            return
        delivery, self._surplus = Delivery(sender, reply_to, b"", arrived), 0
        weight = len(body) // BYTES_PER_MESSAGE
        try:
            if len(body) > MAX_BODY_BYTES and sender != HALL:
                raise ParlourError(ErrorCode.TOO_LARGE, f"a body is at most {MAX_BODY_BYTES} bytes")
            items = unpack_body(body)
        except ParlourError as error:
            self.meter.charge(sender, arrived, weight)
            self._refuse(delivery, error, {})
            return
        if not items:
            self.meter.charge(sender, arrived, weight + 1)
        for item in items:
            receive(delivery, item)
        if self._surplus:
            self.meter.charge_surplus(sender, arrived, self._surplus + weight)
        if sender != HALL:
            self.usage.charge(account_of(sender), time.monotonic() - arrived, len(body))

    def enqueue(self, delivery: Delivery, item: msgspec.Raw, account: str | None = None) -> None:
        """Queue a message for the turn of `account`, which by default is its sender's."""
        account, encoded = account or account_of(delivery.sender), bytes(item)
        try:
            heading = decode_json(encoded, _headings)
        except ParlourError:
            self.read(delivery, item)
            return
        if heading.type in _NUDGES and delivery.sender == HALL:
            self._nudges[encoded] = delivery
            return
        is_repeatable = heading.id or heading.type in _SYNCS
        key = (delivery.sender, delivery.reply_to, encoded) if is_repeatable else None
        if key and (self.queue.holds(account, key) or (heading.id and key == self._in_hand)):
            self._surplus += 1
        elif self.queue.is_full(account):
            self._surplus += 1
            waited = delivery.arrived - self.queue.oldest(account).delivery.arrived
            self.refuse_as_busy(delivery, heading.id, "too many of your requests wait", waited)
        else:
            self.queue.put(account, _Waiting(delivery, encoded, key), key, len(encoded))

    def turns(self, seconds: float) -> Iterator[Received]:
        """Yield the hall's own nudges first, and then requests for about `seconds`."""
        nudges, self._nudges = self._nudges, {}
        for encoded, delivery in nudges.items():
            if (message := self.read(delivery, encoded)) is not None:
                yield Received(delivery, message)
        try:
            for delivery, encoded, key in self.queue.turns(seconds):
                self._in_hand = key
                self.longest_wait = max(self.longest_wait, time.monotonic() - delivery.arrived)
                if (message := self.read(delivery, encoded)) is not None:
                    yield Received(delivery, message)
        finally:
            self._in_hand = None

    def read(self, delivery: Delivery, item: msgspec.Raw | bytes) -> Any:
        """Decode a message. If that fails, tell its sender why and return None."""
        try:
            message = decode_json(item, self._decoder)
            if isinstance(message, InternalMessage) and delivery.sender != HALL:
                raise ParlourError(ErrorCode.FORBIDDEN, "only the hall may send that")
        except ParlourError as error:
            self.meter.charge(delivery.sender, delivery.arrived, len(item) // BYTES_PER_MESSAGE)
            self._refuse(delivery, error, readable_fields(item))
            return None
        return message

    def reply(self, delivery: Delivery, message: Message) -> None:
        size = self._bus.post(to_sender(delivery.sender, delivery.reply_to), message)
        self.usage.charge(account_of(delivery.sender), size=size)

    def refuse_as_busy(self, delivery: Delivery, request: str, why: str, seconds: float) -> None:
        metrics.BUSY.inc()
        seconds = round(min(max(seconds, RETRY_SECONDS[0]), RETRY_SECONDS[1]), 1)
        if delivery.sender != HALL:
            message = f"{why}; try again in {seconds} s"
            refusal = Error(id=request[:64], code=ErrorCode.BUSY, message=message)
            refusal.retry_after = seconds
            self.reply(delivery, refusal)

    def _refuse(self, delivery: Delivery, error: ParlourError, fields: dict[str, Any]) -> None:
        metrics.REFUSALS.inc()
        self.meter.charge(delivery.sender, delivery.arrived)
        request = fields.get("id")
        request = request[:64] if isinstance(request, str) else ""
        self.reply(delivery, refusal_of(request, error))
        if self.on_unreadable:
            self.on_unreadable(delivery, error, fields)


def refusal_of(request: str, error: ParlourError) -> Error:
    retry_after = 1.0 if isinstance(error, DatabaseAway) else None
    return Error(id=request, code=error.code, message=error.message, retry_after=retry_after)
