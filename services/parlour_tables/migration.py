"""Brings Redis from format 1 to format 2. It can be killed and run again.

Only the indexes of open tables are new. Finished games move as any do, while the hall runs.
"""

from functools import partial

from parlour._amqp.bus import Bus
from parlour._store.positions import undated
from parlour._store.store import Store
from parlour._store.transaction import Transaction, transact
from parlour_tables.tables.lobby import OPEN, listings, table_field
from parlour_tables.tables.paging import read_index
from parlour_tables.tables.table import StoredTable


async def migrate_format_1(store: Store, bus: Bus) -> None:
    positions = await read_index(store, OPEN, None)
    while positions:
        await transact(store, bus, partial(_index, positions))
        positions = await read_index(store, OPEN, positions[-1])
    await store.note_migrated(2)


async def _index(positions: list[str], transaction: Transaction) -> None:
    await transaction.prefetch(table_field(undated(position)) for position in positions)
    for position in positions:
        if table := await transaction.get(*table_field(undated(position)), StoredTable):
            for index in listings(table):
                transaction.run("ZADD", index, 0, position)
