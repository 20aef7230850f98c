"""The tables in Redis, and what each request does to them.

tables       hash  table -> its StoredTable
tables:open  set   the tables that are not done
"""

from datetime import UTC, datetime
from hashlib import blake2b
from secrets import token_hex
from typing import Final

import msgspec

from parlour._hall.games import open_game, owed_key, reseat_game
from parlour._hall.routes import TABLES, to_inbox
from parlour._hall.transaction import Transaction
from parlour._text import printable
from parlour.errors import ParlourError
from parlour.messages.tables import (
    CloseTable,
    CreateTable,
    GetTable,
    JoinTable,
    StartTable,
    Table,
    TableChanged,
)
from parlour_tables.accounts import require_account
from parlour_tables.table import StoredTable

ALL: Final = "tables"
OPEN: Final = "tables:open"


async def create_table(transaction: Transaction, sender: str, request: CreateTable) -> Table:
    # The id follows from the request's, so a request that is sent twice opens one table.
    origin = f"{sender}\n{request.id or token_hex()}"
    table_id = blake2b(origin.encode(), digest_size=6).hexdigest()
    if existing := await transaction.get(ALL, table_id, StoredTable):
        return existing.public
    table = StoredTable.create(table_id, sender, request)
    for name in table.players:
        await require_account(transaction, name)
    return _save(transaction, table)


async def change_table(
    transaction: Transaction, sender: str, request: GetTable | JoinTable | StartTable | CloseTable
) -> Table:
    table = await _load(transaction, request.table)
    match request:
        case GetTable():
            return table.public
        case JoinTable():
            table.join(sender, request)
        case StartTable():
            table.fill_with_bots(sender)
        case CloseTable():
            in_play = table.public.game_id if table.public.state == "playing" else None
            table.close(sender)
            if in_play:
                reseat_game(transaction, table.public.game, in_play, table.seating())
    return _save(transaction, table)


async def list_tables(transaction: Transaction) -> list[Table]:
    redis = transaction.store.redis
    ids = sorted(await redis.smembers(OPEN))
    stored = await redis.hmget(ALL, ids) if ids else []
    return [msgspec.json.decode(each, type=StoredTable).public for each in stored]


async def count_result(transaction: Transaction, game_id: str) -> None:
    """The debt is read and struck out in one commit, so a result counts exactly once."""
    if table_id := await transaction.get(owed_key(TABLES), game_id, str):
        transaction.delete(owed_key(TABLES), game_id)
        table = await _load(transaction, table_id)
        table.end_game()
        _save(transaction, table)


async def _load(transaction: Transaction, table_id: str) -> StoredTable:
    table = await transaction.get(ALL, table_id.strip().lower(), StoredTable)
    if table is None:
        raise ParlourError("unknown-table", f"there is no table '{printable(table_id)}'")
    return table


def _save(transaction: Transaction, table: StoredTable) -> Table:
    if table.is_ready:
        open_game(transaction, table.begin_game(datetime.now(UTC)))
    transaction.put(ALL, table.public.id, table)
    transaction.run("SREM" if table.public.state == "done" else "SADD", OPEN, table.public.id)
    for name in table.players:
        transaction.post(to_inbox(name), TableChanged(table=table.public))
    return table.public
