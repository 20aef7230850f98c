"""A connection to a hall, under one account."""

import asyncio
import secrets
from collections.abc import Callable
from functools import lru_cache, partial
from random import Random
from typing import Final, Self, TypeVar

import msgspec

from parlour._amqp.bus import Bus, Delivery
from parlour._amqp.queues import ClientQueues
from parlour._protocol.names import HALL
from parlour._protocol.routes import COMMANDS, DIRECT_REPLY, TABLES, Route
from parlour._protocol.wire import unpack_body
from parlour.errors import ErrorCode, ParlourError
from parlour.messages import Error, Message, Reply, Request
from parlour.messages.catalogue import Notice

_RESEND_SECONDS: Final = 1.0
_MAX_RESEND_SECONDS: Final = 4.0
_jitter: Final = Random()
_notices: Final[msgspec.json.Decoder[Notice]] = msgspec.json.Decoder(Notice)
_route: Final = lru_cache(maxsize=64)(partial(Route, COMMANDS))

ReplyT = TypeVar("ReplyT", bound=Reply)


class Client:
    """A connection to a hall, which reconnects by itself. Use it with `async with`.

    If `on_notice` is given, it reads the account's inbox and calls that for each message. Otherwise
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
        self._bus.post(_route(to), message)

    async def request(
        self, request: Request, reply: type[ReplyT], *, to: str = TABLES, timeout: float = 15.0
    ) -> ReplyT:
        """Send a request until it is answered, ever less often, and later if the hall is busy.

        A refusal raises `ParlourError`.
        """
        request = msgspec.structs.replace(request, id=request.id or secrets.token_hex(8))
        silence = f"the hall's {to} service does not answer"
        result: Reply = Error(code=ErrorCode.NO_ANSWER, message=silence)
        try:
            async with asyncio.timeout(timeout):
                result = await self._exchange(request, to)
                while isinstance(result, Error) and result.retry_after is not None:
                    await asyncio.sleep(result.retry_after * _jitter.uniform(1, 1.5))
                    result = await self._exchange(request, to)
        except TimeoutError:
            if self._bus.alarm:
                raise self._bus.alarm from None
        if isinstance(result, Error):
            raise ParlourError(result.code, result.message)
        if not isinstance(result, reply):
            raise TypeError(f"the reply is {type(result).__name__}, not {reply.__name__}")
        return result

    async def _exchange(self, request: Request, to: str) -> Reply:
        answer: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._replies[request.id], pause = answer, _RESEND_SECONDS
        try:
            while not answer.done():
                self._bus.post(Route(COMMANDS, to, DIRECT_REPLY), request)
                connection = self._bus.connections
                await asyncio.wait([answer], timeout=pause)
                was_sent = self._bus.is_connected and connection == self._bus.connections
                pause = min(2 * pause, _MAX_RESEND_SECONDS) if was_sent else _RESEND_SECONDS
            return answer.result()
        finally:
            del self._replies[request.id]

    def _on_delivery(self, delivery: Delivery) -> None:
        for item in unpack_body(delivery.body):
            try:
                notice = _notices.decode(item)
            except ValueError:  # a type that only a later release knows
                continue
            if isinstance(notice, Reply) and notice.id in self._replies:
                if not self._replies[notice.id].done():
                    self._replies[notice.id].set_result(notice)
            elif self._on_notice is not None:
                self._on_notice(notice)
