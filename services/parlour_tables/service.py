"""The table manager's loop. It keeps nothing in memory, so any replica can take any request."""

import os
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar

import aiohttp
import msgspec
import structlog
from redis import ResponseError

from parlour._protocol import HALL, OPERATOR, TABLES, VISITOR, to_sender, to_service
from parlour._service import (
    SWEEP_SECONDS,
    Account,
    Received,
    Replica,
    Service,
    Settings,
    Transaction,
    Wake,
    setting,
    transact,
    wire_replica,
)
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Done, Reply
from parlour.messages.accounts import AccountCommand
from parlour.messages.games import Sync
from parlour.messages.operations import GetStatus
from parlour.messages.tables import TableCommand, TableFound
from parlour_tables import accounts, records, upkeep
from parlour_tables.broker_admin import BrokerAdmin
from parlour_tables.commands import Command
from parlour_tables.erasure import continue_erasure
from parlour_tables.lobby import Lobby
from parlour_tables.queries import Query, QueryBatch
from parlour_tables.receipts import answer_commands
from parlour_tables.retention import forget_before

T = TypeVar("T")

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    admin = BrokerAdmin(setting("PARLOUR_ADMIN_URL"))
    try:
        await TableManager(wire_replica(TABLES, settings), admin).run()
    finally:
        await admin.close()


class TableManager(Service):
    decoder = msgspec.json.Decoder(TableCommand | AccountCommand | GetStatus | Sync | Wake)

    def __init__(self, replica: Replica, admin: BrokerAdmin) -> None:
        super().__init__(replica)
        self._admin = admin
        self._own_accounts = [
            Account.with_password(OPERATOR, setting("PARLOUR_OPERATOR_PASSWORD")),
            Account.with_password(VISITOR, setting("PARLOUR_VISITOR_PASSWORD")),
        ]
        self._prepared_connection = 0
        self._has_erased = False
        days = os.environ.get("PARLOUR_KEEP_DAYS") or "0"
        if not (days.isascii() and days.isdigit() and len(days) <= 5):
            raise ParlourError(ErrorCode.BAD_SETTING, "PARLOUR_KEEP_DAYS is a whole number of days")
        self._keep = timedelta(days=int(days))

    async def handle(self, received: Iterator[Received]) -> None:
        batch = list(received)
        if any(isinstance(it.message, Wake) for it in batch):
            await self._count_results()
        if commands := [it for it in batch if isinstance(it.message, Command)]:
            await self._carry_out(commands)
        queries = [it for it in batch if isinstance(it.message, Query)]
        for query, reply in zip(
            queries, await QueryBatch(self.store).answer_all(queries), strict=True
        ):
            self._reply(query, reply)
        for delivery, message in batch:
            if isinstance(message, Sync):
                for route, answer in await records.sync(self.store, delivery.sender, message):
                    self.bus.post(route, answer)

    async def sweep(self, replicas: set[str]) -> None:
        for name in await transact(self.store, self.bus, accounts.suspend_flooders):
            log.warning("suspended for flooding", player=name)
        if self._has_erased:  # Redis's file still holds the old data
            with suppress(ResponseError):  # somebody else's Redis may forbid it
                await self.store.redis.bgrewriteaof()
            self._has_erased = False
        await self._update_broker()
        await self._count_results()
        await self._in_lobby(upkeep.lapse_tables)
        if self._keep:
            cutoff = datetime.now(UTC) - self._keep
            await transact(self.store, self.bus, partial(forget_before, cutoff))

    async def _carry_out(self, commands: list[Received]) -> None:
        replies = await self._in_lobby(partial(answer_commands, commands))
        # No table is answered with `Done`. Without an answer, the client asks again.
        is_updated = any(isinstance(it, Done) for it in replies) and await self._update_broker()
        for command, reply in zip(commands, replies, strict=True):
            if isinstance(reply, TableFound):
                name = type(command.message).__name__
                log.info(name, table=reply.table.id, player=command.delivery.sender)
            if is_updated or not isinstance(reply, Done):
                self._reply(command, reply)

    async def _count_results(self) -> None:
        if await self._in_lobby(upkeep.count_results):
            self.bus.post(to_service(self.replica), Wake())

    async def _in_lobby(self, work: Callable[[Lobby], Awaitable[T]]) -> T:
        async def decide(transaction: Transaction) -> T:
            lobby = Lobby(transaction)
            result = await work(lobby)
            await lobby.save()
            return result

        return await transact(self.store, self.bus, decide)

    def _reply(self, request: Received, reply: Reply) -> None:
        self.bus.post(to_sender(request.delivery.sender, request.delivery.reply_to), reply)

    async def _update_broker(self) -> bool:
        """A name's new holder gets no user before the old one's games have lost the name."""
        deadline = time.monotonic() + SWEEP_SECONDS
        while await transact(self.store, self.bus, continue_erasure):
            self._has_erased = True
            if time.monotonic() > deadline:
                return False
        try:
            if self._prepared_connection != (connection := self.bus.connections):
                await self._admin.put_inbox(HALL)
                await accounts.restore_accounts(self.store, self._admin)
                for account in self._own_accounts:
                    await self._admin.put_player(account.name, account.password_hash)
                self._prepared_connection = connection
            await accounts.settle_accounts(self.store, self._admin)
        except (aiohttp.ClientError, TimeoutError) as error:
            log.warning("the broker's management API is away", reason=type(error).__name__)
            return False
        return True
