"""Moving finished games from Redis to the database. They are inserted first, then dropped.

If a process is killed in between, the next batch inserts the same rows again. A hall of format 1
simply has much to move, so this is also most of its migration.
"""

from datetime import UTC, datetime, timedelta
from importlib.resources import files
from typing import Final

import msgspec

from parlour._protocol.routes import TABLES
from parlour._store.archive import DATABASE_ID, WRITE_SECONDS
from parlour._store.committer import Change
from parlour._store.database.rows import Batch, FileRow, GameRow, TableRow
from parlour._store.positions import dated, undated
from parlour._store.store import BATCHES, Store
from parlour._store.stored_files import FILES, drop_file
from parlour._store.stored_games import FINISHED, RECORDS, SEALED, SUMMARIES, drop_game, owed_key
from parlour.messages.results import GameSummary
from parlour_tables.tables.lobby import ALL, DONE, decode_table

BATCH: Final = 200
BATCH_BYTES: Final = 2 << 20
LINGER: Final = timedelta(seconds=3)
"""How long a finished table stays in Redis, since its players are about to ask for it."""

_NEXT_BATCH: Final = files("parlour_tables.results").joinpath("next_batch.lua").read_text()
_GAME_KEYS: Final = FINISHED, owed_key(TABLES), SEALED, RECORDS, SUMMARIES
_KEYS: Final = *_GAME_KEYS, DONE, ALL, FILES, BATCHES, DATABASE_ID


async def move_batch(store: Store, linger: timedelta = LINGER) -> bool:
    """Move one batch, and return whether more may be waiting."""
    await store.archive.run(lambda _: None)  # nothing is read for a database that is away
    closed_before = dated(datetime.now(UTC) - linger, "")
    number, identity, games, tables, stored = await store.redis.eval(
        _NEXT_BATCH, len(_KEYS), *_KEYS, closed_before, BATCH, BATCH_BYTES
    )
    if not (number and identity):
        return False
    tables = [(position, data) for position, data in tables if not _is_in_play(data)]
    batch = Batch(
        # After a restore, the database may have a record that Redis lacks.
        [GameRow(summary, record) for _, summary, record in games if summary and record],
        [TableRow(position, data) for position, data in tables if data],
        [FileRow(*pair) for pair in stored],
        number,
    )
    if not await store.archive.run(
        lambda database: database.add_in_order(batch, identity.decode()), WRITE_SECONDS
    ):
        return False
    drops = [_drop_game(position, summary) for position, summary, _ in games]
    drops += [_drop_table(*table) for table in tables] + list(map(drop_file, batch.files))
    await store.commit(drops)
    size = sum(len(row[1]) for row in (*batch.games, *batch.files))
    return max(len(games), len(tables), len(stored)) == BATCH or size >= BATCH_BYTES


def _is_in_play(stored: bytes | None) -> bool:
    """A table that was closed in mid-game waits until that game is counted."""
    table = decode_table(stored)
    return table is not None and table.seating() is not None


def _drop_game(position: bytes, stored: bytes | None) -> Change:
    game_id, change = undated(position), Change()
    players = msgspec.json.decode(stored, type=GameSummary).players if stored else []
    change.expect(SUMMARIES, game_id, stored)
    drop_game(change, position, players)
    return change


def _drop_table(position: bytes, stored: bytes | None) -> Change:
    change = Change()
    change.delete_if_unchanged(ALL, undated(position), stored)
    change.run("ZREM", DONE, position)
    return change
