"""A connection to a hall, under one account."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Final, Self, TypeVar

import msgspec

from parlour._amqp import Bus, ClientQueues, Delivery
from parlour._protocol import COMMANDS, DIRECT_REPLY, HALL, TABLES, Route, decode_json, unpack_body
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Error, Message, Reply, Request
from parlour.messages.catalogue import Notice

_RESEND_SECONDS: Final = 1.0
_notices: Final[msgspec.json.Decoder[Notice]] = msgspec.json.Decoder(Notice)

ReplyT = TypeVar("ReplyT", bound=Reply)


class Client:
    """Use it with `async with`. It reconnects by itself.

    With `on_notice` it reads the account's inbox and calls that for each message. Without,
    it only makes requests, and leaves the inbox to the account's other connections.
    """

    def __init__(self, url: str, on_notice: Callable[[Notice], None] | None = None) -> None:
        self._bus = Bus(url, ClientQueues(inbox=on_notice is not None))
        self._on_notice = on_notice
        self._replies: dict[str, asyncio.Future[Reply]] = {}

    @property
    def name(self) -> str:
        return self._bus.user

    @property
    def is_connected(self) -> bool:
        return self._bus.is_connected

    async def __aenter__(self) -> Self:
        await self._bus.open(self._on_delivery, wait=self.name == HALL)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._bus.close()

    def send(self, message: Message, to: str = TABLES) -> None:
        """Publish with the routing key `to`, and wait for nothing."""
        self._bus.post(Route(COMMANDS, to), message)

    async def request(
        self,
        request: Request,
        reply: type[ReplyT],
        *,
        to: str = TABLES,
        timeout: float = 15.0,
    ) -> ReplyT:
        """Send a request until it is answered. A refusal raises `ParlourError`."""
        request = msgspec.structs.replace(request, id=request.id or secrets.token_hex(8))
        answer = self._replies[request.id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(timeout):
                while not answer.done():
                    self._bus.post(Route(COMMANDS, to, DIRECT_REPLY), request)
                    await asyncio.wait([answer], timeout=_RESEND_SECONDS)
        except TimeoutError:
            raise self._bus.alarm or ParlourError(
                ErrorCode.NO_ANSWER, f"the hall's {to} service does not answer"
            ) from None
        finally:
            del self._replies[request.id]
        result = answer.result()
        if isinstance(result, Error):
            raise ParlourError(result.code, result.message)
        if not isinstance(result, reply):
            raise TypeError(f"the reply is {type(result).__name__}, not {reply.__name__}")
        return result

    def _on_delivery(self, delivery: Delivery) -> None:
        for item in unpack_body(delivery.body):
            notice = None
            with suppress(ParlourError):  # a type that only a later release knows
                notice = decode_json(item, _notices)
            if isinstance(notice, Reply) and notice.id in self._replies:
                if not self._replies[notice.id].done():
                    self._replies[notice.id].set_result(notice)
            elif notice is not None and self._on_notice is not None:
                self._on_notice(notice)
