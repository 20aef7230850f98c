"""A connection to a hall, under one account."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Final, Self, TypeVar

import msgspec
from aio_pika.abc import AbstractChannel

from parlour._hall import routes, wire
from parlour._hall.bus import Bus, Delivery
from parlour._names import HALL
from parlour.errors import ParlourError
from parlour.messages import Error, Message, Reply, Request
from parlour.messages.catalogue import Notice

_RESEND: Final = 1.0
_notices: Final[msgspec.json.Decoder[Notice]] = msgspec.json.Decoder(Notice)

ReplyT = TypeVar("ReplyT", bound=Reply)


class Client:
    """Use it with `async with`. It reconnects by itself.

    With `on_notice` it reads the account's inbox and calls that for each message. Without,
    it only makes requests, and leaves the inbox to the account's other connections.
    """

    def __init__(self, url: str, on_notice: Callable[[Notice], None] | None = None) -> None:
        self._bus = Bus(url, self._queues, self._on_delivery)
        self._on_notice = on_notice
        self._replies: dict[str, asyncio.Future[Reply]] = {}

    @property
    def name(self) -> str:
        return self._bus.user

    @property
    def is_connected(self) -> bool:
        return self._bus.is_connected

    async def __aenter__(self) -> Self:
        await self._bus.open(patient=self.name == HALL)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._bus.close()

    def send(self, message: Message, to: str = routes.TABLES) -> None:
        """Publish with the routing key `to`, and wait for nothing."""
        self._bus.post(routes.Route(routes.COMMANDS, to), message)

    async def request(
        self,
        request: Request,
        reply: type[ReplyT],
        *,
        to: str = routes.TABLES,
        timeout: float = 15.0,
    ) -> ReplyT:
        """Send a request until it is answered. A refusal raises `ParlourError`."""
        request = msgspec.structs.replace(request, id=request.id or secrets.token_hex(8))
        answer = self._replies[request.id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(timeout):
                while not answer.done():
                    self._bus.post(routes.Route(routes.COMMANDS, to, routes.DIRECT_REPLY), request)
                    await asyncio.wait([answer], timeout=_RESEND)
        except TimeoutError:
            raise ParlourError("no-answer", f"the hall's {to} service does not answer") from None
        finally:
            del self._replies[request.id]
        result = answer.result()
        if isinstance(result, Error):
            raise ParlourError(result.code, result.message)
        if not isinstance(result, reply):
            raise TypeError(f"the reply is {type(result).__name__}, not {reply.__name__}")
        return result

    async def _queues(self, _: AbstractChannel) -> list[str]:
        inbox = [routes.inbox_queue(self.name)] if self._on_notice else []
        return [routes.DIRECT_REPLY, *inbox]

    def _on_delivery(self, delivery: Delivery) -> None:
        for item in wire.unpack(delivery.body):
            notice = None
            with suppress(ParlourError):  # a type that only a later release knows
                notice = wire.decode(item, _notices)
            if isinstance(notice, Reply) and notice.id in self._replies:
                if not self._replies[notice.id].done():
                    self._replies[notice.id].set_result(notice)
            elif notice is not None and self._on_notice is not None:
                self._on_notice(notice)
