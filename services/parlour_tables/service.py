"""The table manager's loop. It keeps nothing in memory, so any replica can take any request."""

from collections.abc import Iterator
from functools import partial

import aiohttp
import msgspec
import structlog

from parlour._hall.games import owed_key
from parlour._hall.nudges import Wake
from parlour._hall.routes import TABLES, to_sender
from parlour._hall.service import Received, Service
from parlour._hall.settings import Settings, setting
from parlour._hall.transaction import Transaction, transact
from parlour._names import HALL, OPERATOR
from parlour.errors import ParlourError
from parlour.messages import Error, Reply
from parlour.messages.accounts import AccountCommand
from parlour.messages.games import Sync
from parlour.messages.tables import (
    CreateTable,
    GetRecord,
    GetTable,
    ListTables,
    RecordFound,
    TableCommand,
    TableFound,
    TablesListed,
)
from parlour_tables import accounts, lobby, records
from parlour_tables.broker_admin import BrokerAdmin

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    admin = BrokerAdmin(setting("PARLOUR_ADMIN_URL"))
    try:
        await TableManager(settings, admin).run()
    finally:
        await admin.close()


class TableManager(Service):
    decoder = msgspec.json.Decoder(TableCommand | AccountCommand | Sync | Wake)

    def __init__(self, settings: Settings, admin: BrokerAdmin) -> None:
        super().__init__(TABLES, settings)
        self._admin = admin
        self._operator = accounts.Account.with_password(
            OPERATOR, setting("PARLOUR_OPERATOR_PASSWORD")
        )
        self._prepared_connection = 0

    async def handle(self, received: Iterator[Received]) -> None:
        batch = list(received)
        if requests := [each for each in batch if isinstance(each.message, TableCommand | Sync)]:
            await transact(self.store, self.bus, partial(self._decide, requests))
        for delivery, message in batch:
            if isinstance(message, AccountCommand):
                reply = await transact(
                    self.store, self.bus, partial(_reply, delivery.sender, message)
                )
                if await self._align_broker():  # else the client asks again
                    self.bus.post(to_sender(delivery.sender, delivery.reply_to), reply)
        if any(isinstance(each.message, Wake) for each in batch):
            await transact(self.store, self.bus, self._count_results)

    async def sweep(self, replicas: set[str]) -> None:
        await self._align_broker()
        await transact(self.store, self.bus, self._count_results)

    async def _decide(self, requests: list[Received], transaction: Transaction) -> None:
        for delivery, message in requests:
            if isinstance(message, Sync):
                await records.sync(transaction, delivery.sender, message)
            else:
                reply = await _reply(delivery.sender, message, transaction)
                transaction.post(to_sender(delivery.sender, delivery.reply_to), reply)

    async def _count_results(self, transaction: Transaction) -> None:
        for game_id in await self.store.fields(owed_key(TABLES)):
            await lobby.count_result(transaction, game_id)

    async def _align_broker(self) -> bool:
        try:
            if self._prepared_connection != (connection := self.bus.connections):
                await self._admin.put_inbox(HALL)
                await accounts.restore_accounts(self.store, self._admin)
                await self._admin.put_player(OPERATOR, self._operator.password_hash)
                self._prepared_connection = connection
            await accounts.settle_accounts(self.store, self._admin)
        except (aiohttp.ClientError, TimeoutError) as error:
            log.warning("the broker's management API is away", reason=type(error).__name__)
            return False
        return True


async def _reply(
    sender: str, request: TableCommand | AccountCommand, transaction: Transaction
) -> Reply:
    try:
        if isinstance(request, AccountCommand):
            return await accounts.keep_accounts(transaction, sender, request)
        match request:
            case ListTables():
                return TablesListed(id=request.id, tables=await lobby.list_tables(transaction))
            case GetRecord(game_id=game_id):
                record = await records.find_record(transaction, sender, game_id)
                return RecordFound(id=request.id, record=record)
            case CreateTable():
                table = await lobby.create_table(transaction, sender, request)
            case _:
                table = await lobby.change_table(transaction, sender, request)
    except ParlourError as error:
        return Error(id=request.id, code=error.code, message=error.message)
    if not isinstance(request, GetTable):
        log.info(type(request).__name__, table=table.id, player=sender)
    return TableFound(id=request.id, table=table)
