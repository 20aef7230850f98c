"""Moving what is finished from Redis to the database: inserted first, and only then dropped.

Whatever is killed in between, the next batch inserts the same rows again. A hall of format 1
is only a hall with much to move, so this is also most of its migration.

batches   string  how many batches have been read
"""

from datetime import UTC, datetime, timedelta
from importlib.resources import files
from typing import Final

import msgspec

from parlour._store.archive import WRITE_SECONDS
from parlour._store.committer import Change
from parlour._store.database.rows import Batch, FileRow, GameRow, TableRow
from parlour._store.positions import dated, undated
from parlour._store.store import Store
from parlour._store.stored_files import FILES
from parlour._store.stored_games import FINISHED, RECORDS, SUMMARIES
from parlour.messages.results import GameSummary
from parlour_tables.tables.lobby import ALL, DONE, decode_table

BATCH: Final = 200
BATCH_BYTES: Final = 2 << 20
LINGER: Final = timedelta(seconds=3)
"""For which a table that is done stays in Redis, since its players are about to ask for it."""

_NEXT_BATCH: Final = files("parlour_tables.results").joinpath("next_batch.lua").read_text()


async def move_batch(store: Store, linger: timedelta = LINGER) -> bool:
    """Returns whether more may be waiting."""
    await store.archive.run(lambda _: None)  # nothing is read for a database that is away
    closed_before = dated(datetime.now(UTC) - linger, "")
    number, identity, games, tables, stored = await store.redis.eval(
        _NEXT_BATCH, 0, closed_before, BATCH, BATCH_BYTES
    )
    if not (number and identity):
        return False
    tables = [(position, data) for position, data in tables if not _is_in_play(data)]
    batch = Batch(
        # After a restore, the database may have a record that Redis lacks.
        [GameRow(summary, record) for _, summary, record in games if summary and record],
        [TableRow(position, data) for position, data in tables if data],
        [FileRow(*it) for it in stored],
        number,
    )
    if not await store.archive.run(
        lambda it: it.add_in_order(batch, identity.decode()), WRITE_SECONDS
    ):
        return False
    drops = [_drop_game(position, summary) for position, summary, _ in games]
    drops += [_drop_table(*it) for it in tables] + [_drop_file(it) for it in batch.files]
    await store.commit(drops)
    size = sum(len(it[1]) for it in (*batch.games, *batch.files))
    return max(len(games), len(tables), len(stored)) == BATCH or size >= BATCH_BYTES


def _is_in_play(stored: bytes | None) -> bool:
    """A table that was closed in mid-game waits until that game is counted."""
    table = decode_table(stored)
    return table is not None and table.seating() is not None


def _drop_game(position: bytes, stored: bytes | None) -> Change:
    game_id, change = undated(position), Change()
    players = msgspec.json.decode(stored, type=GameSummary).players if stored else []
    change.expect(SUMMARIES, game_id, stored)
    for index in (FINISHED, *(f"{FINISHED}:{name}" for name in set(players))):
        change.run("ZREM", index, position)
    change.run("HDEL", SUMMARIES, game_id)
    change.run("HDEL", RECORDS, game_id)
    return change


def _drop_table(position: bytes, stored: bytes | None) -> Change:
    change = Change()
    change.expect(ALL, undated(position), stored)
    change.run("ZREM", DONE, position)
    change.run("HDEL", ALL, undated(position))
    return change


def _drop_file(row: FileRow) -> Change:
    change = Change()
    change.expect(FILES, row.name.decode(), row.data)
    change.run("HDEL", FILES, row.name)
    return change
