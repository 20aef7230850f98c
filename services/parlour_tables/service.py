"""The table manager's loop. It keeps nothing in memory, so any replica can take any request."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Final, TypeVar

import aiohttp
import msgspec
import structlog

from parlour import ErrorCode, ParlourError
from parlour._amqp.inbox_probe import InboxProbe
from parlour._protocol.internal_messages import CheckInbox, Wake
from parlour._protocol.names import HALL, OPERATOR, VISITOR, account_of
from parlour._protocol.routes import TABLES, to_service
from parlour._service.intake import Received
from parlour._service.loop import SWEEP_SECONDS, Service
from parlour._service.settings import Settings, setting
from parlour._service.wiring import Replica, wire_replica
from parlour._store.archive import DatabaseAway
from parlour._store.privacy import load_privacy
from parlour._store.stored_accounts import Account, account_field
from parlour._store.transaction import Transaction, transact
from parlour.messages import Done
from parlour.messages.accounts import (
    AccountCommand,
    EraseAccount,
    Privacy,
    RemoveAccount,
    SetPrivacy,
)
from parlour.messages.games import Sync
from parlour.messages.operations import GetStatus
from parlour.messages.tables import TableCommand, TableFound
from parlour_tables import upkeep
from parlour_tables.accounts import stored as accounts
from parlour_tables.accounts.broker_admin import OLD_PASSWORD, BrokerAdmin
from parlour_tables.accounts.erasure import continue_erasure
from parlour_tables.accounts.temporary_accounts import TemporaryAccounts
from parlour_tables.command_batch import CommandBatch, Receipts
from parlour_tables.commands import Command, remove_expired
from parlour_tables.housekeeping import Housekeeping
from parlour_tables.migration import migrate
from parlour_tables.queries import Queries
from parlour_tables.results import records
from parlour_tables.tables.lobby import Lobby

COUNT_SECONDS: Final = 0.05
"""The least time between two commits of results."""

T = TypeVar("T")

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    admin = BrokerAdmin(setting("PARLOUR_ADMIN_URL"))
    probe = InboxProbe(settings.broker_url)
    try:
        with suppress(aiohttp.ClientError, TimeoutError):  # the hall's own broker may start later
            await admin.require_one_node()
        await TableManager(wire_replica(TABLES, settings), admin, probe).run()
    finally:
        await probe.close()
        await admin.close()


class TableManager(Service):
    decoder = msgspec.json.Decoder(
        TableCommand | AccountCommand | GetStatus | Sync | Wake | CheckInbox
    )

    def __init__(self, replica: Replica, admin: BrokerAdmin, probe: InboxProbe) -> None:
        super().__init__(replica)
        self._admin = admin
        self._own_accounts = [
            Account.with_password(OPERATOR, setting("PARLOUR_OPERATOR_PASSWORD")),
            Account.with_password(VISITOR, setting("PARLOUR_VISITOR_PASSWORD")),
        ]
        self._prepared_connection = 0
        self._temporary_accounts = TemporaryAccounts(self.store, probe)
        self._applied_privacy: Privacy | None = None
        self._receipts = Receipts()
        self._next_count, self._is_count_put_off = 0.0, False
        days = os.environ.get("PARLOUR_KEEP_DAYS") or "0"
        if not (days.isascii() and days.isdigit() and len(days) <= 5):
            raise ParlourError(ErrorCode.BAD_SETTING, "PARLOUR_KEEP_DAYS is a whole number of days")
        self._housekeeping = Housekeeping(self.store, self.bus, admin, timedelta(days=int(days)))

    async def run(self) -> None:
        housekeeping = asyncio.create_task(self._housekeeping.run())
        try:
            await super().run()
        finally:
            housekeeping.cancel()

    async def prepare(self, stored_format: int) -> None:
        await migrate(self.store, self.bus, stored_format)
        with suppress(DatabaseAway):
            await self.store.archive.run(lambda _: None)

    async def handle(self, received: Iterator[Received]) -> None:
        queries, commands = Queries(self.store), self._new_batch()
        for each in received:
            delivery, message = each
            account = account_of(delivery.sender)
            if isinstance(message, Command):
                await commands.decide(each, self._receipts.lifetime(account))
                continue
            if account in commands.senders:  # it must see what it has just asked for
                await self._commit(commands)
                queries, commands = Queries(self.store), self._new_batch()
            match message:
                case Wake():
                    await self._count_results()
                case CheckInbox():
                    self._housekeeping.check_inbox(message.user, message.body_size)
                case Sync():
                    await self._sync(delivery.sender, message)
                case _:
                    self.intake.reply(delivery, await queries.answer(delivery.sender, message))
        began = time.monotonic()
        await self._commit(commands)
        for account in commands.senders:
            self.intake.usage.charge(account, (time.monotonic() - began) / len(commands.senders))

    async def sweep(self, replicas: set[str]) -> None:
        self._housekeeping.is_in_charge = self.replica == min(replicas)
        for name in await transact(self.store, self.bus, accounts.suspend_flooders):
            log.warning("suspended for flooding", player=name)
            self._drop_requests(account_of(name))
        for expiry in await self._temporary_accounts.expired():
            await self._in_lobby(partial(remove_expired, expiry=expiry))
        await self._apply_privacy()
        await self._update_broker()
        await self._count_results()
        await self._in_lobby(upkeep.lapse_tables)

    async def _apply_privacy(self) -> None:
        """Each sweep does this too, since the replica that changed the settings may have died."""
        if (privacy := await load_privacy(self.store)) != self._applied_privacy:
            await self._in_lobby(upkeep.dismiss_spectators)
            self._applied_privacy = privacy

    def _new_batch(self) -> CommandBatch:
        return CommandBatch(self.store, self.bus, self.intake.usage)

    async def _commit(self, commands: CommandBatch) -> None:
        answered = await commands.commit()
        # Only requests about accounts are answered with `Done`. That answer is held back until the
        # broker has been updated, and meanwhile the client asks again.
        has_account_change = any(isinstance(reply, Done) for _, reply in answered)
        is_updated = has_account_change and await self._update_broker()
        for (delivery, command), reply in answered:
            if isinstance(reply, TableFound):
                log.info(type(command).__name__, table=reply.table.id, player=delivery.sender)
            if isinstance(command, RemoveAccount | EraseAccount) and isinstance(reply, Done):
                self._drop_requests(command.name)
            if isinstance(command, SetPrivacy) and isinstance(reply, Done):
                self._applied_privacy = None
                await self._apply_privacy()
            if is_updated or not isinstance(reply, Done):
                self.intake.reply(delivery, reply)

    def _drop_requests(self, typed: str) -> None:
        """An account that is gone gets no more work, and opens no more tables."""
        for account in list(self.intake.queue.accounts):
            if account_field(account) == account_field(typed):
                self.intake.queue.drop(account)

    async def _sync(self, user: str, request: Sync) -> None:
        with suppress(DatabaseAway):  # a refusal would mean that the game is lost
            for route, answer in await records.sync(self.store, user, request):
                self.intake.usage.charge(account_of(user), size=self.bus.post(route, answer))

    async def _count_results(self) -> None:
        """Count ended games. When many are ending, wait a little so that they share a commit."""
        if (wait := self._next_count - time.monotonic()) > 0:
            if not self._is_count_put_off:
                self._is_count_put_off = True
                asyncio.get_running_loop().call_later(wait + 0.002, self._count_later)
        elif await self._in_lobby(upkeep.count_results):
            self._count_later()
        else:
            self._next_count = time.monotonic() + COUNT_SECONDS

    def _count_later(self) -> None:
        self._is_count_put_off = False
        self.bus.post(to_service(self.replica), Wake())

    async def _in_lobby(self, work: Callable[[Lobby], Awaitable[T]]) -> T:
        async def decide(transaction: Transaction) -> T:
            lobby = Lobby(transaction)
            result = await work(lobby)
            await lobby.save()
            return result

        return await transact(self.store, self.bus, decide)

    async def _put_own_accounts(self) -> None:
        former_hashes = await self._admin.password_hashes()
        for account in self._own_accounts:
            await self._admin.put_player(account.name, account.password_hash)
            if former_hashes.get(account.name) not in (None, account.password_hash):
                await self._admin.disconnect(account.name, OLD_PASSWORD)

    async def _update_broker(self) -> bool:
        """Update the broker's users. Erasures finish first, so a new holder inherits nothing."""
        deadline = time.monotonic() + SWEEP_SECONDS
        try:
            while await continue_erasure(self.store, self.bus):
                if time.monotonic() > deadline:
                    return False
        except DatabaseAway:
            return False
        try:
            if self._prepared_connection != (connection := self.bus.connections):
                await self._admin.put_inbox(HALL)
                await accounts.restore_accounts(self.store, self._admin)
                await self._put_own_accounts()
                self._prepared_connection = connection
            await accounts.settle_accounts(self.store, self._admin)
        except (aiohttp.ClientError, TimeoutError) as error:
            log.warning("the broker's management API is away", reason=type(error).__name__)
            return False
        return True
