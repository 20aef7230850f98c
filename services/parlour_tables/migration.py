"""Brings Redis to the present format. It can be killed and run again.

Format 2 added the indexes of open tables. Finished games move as any do, while the hall runs.
Format 3 added courses. The arena then gives its tournaments to the first one.
"""

from functools import partial

from parlour._amqp.bus import Bus
from parlour._store.positions import undated
from parlour._store.store import Store
from parlour._store.transaction import Transaction, transact
from parlour.messages.accounts import Student
from parlour_course.migration import migrate_to_courses
from parlour_tables.accounts.stored import REMOVED_STUDENTS
from parlour_tables.tables.lobby import OPEN, listings, table_field
from parlour_tables.tables.paging import read_index
from parlour_tables.tables.table import StoredTable


async def migrate(store: Store, bus: Bus, stored_format: int) -> None:
    if stored_format < 2:
        await _index_open_tables(store, bus)
        await store.note_migrated(2)
    if stored_format < 3:
        removed = await store.decoded(REMOVED_STUDENTS, Student)
        await transact(store, bus, partial(migrate_to_courses, removed))
        await store.note_migrated(3)


async def _index_open_tables(store: Store, bus: Bus) -> None:
    positions = await read_index(store, OPEN, None)
    while positions:
        await transact(store, bus, partial(_index, positions))
        positions = await read_index(store, OPEN, positions[-1])


async def _index(positions: list[str], transaction: Transaction) -> None:
    await transaction.prefetch(table_field(undated(position)) for position in positions)
    for position in positions:
        if table := await transaction.get(*table_field(undated(position)), StoredTable):
            for index in listings(table):
                transaction.run("ZADD", index, 0, position)
