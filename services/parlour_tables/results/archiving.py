"""Moving finished games from Redis to the database. They are inserted first, then dropped.

If a process is killed in between, the next batch inserts the same rows again. A hall of format 1
simply has much to move, so this is also most of its migration.
"""

import time
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from typing import Final

import msgspec
import structlog

from parlour._protocol.routes import TABLES
from parlour._store.archive import DATABASE_ID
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
RETRY_SECONDS: Final = 600.0
"""How long a row that the database has refused stays in Redis before it is offered again."""

_NEXT_BATCH: Final = files("parlour_tables.results").joinpath("next_batch.lua").read_text()
_GAME_KEYS: Final = FINISHED, owed_key(TABLES), SEALED, RECORDS, SUMMARIES
_KEYS: Final = *_GAME_KEYS, DONE, ALL, FILES, BATCHES, DATABASE_ID

log = structlog.get_logger()


class Mover:
    def __init__(self, store: Store, linger: timedelta = LINGER) -> None:
        self._store, self._linger = store, linger
        self._refused: dict[bytes, float] = {}
        """When to offer each refused row again, by its position or its file's name."""

    async def move_batch(self) -> bool:
        """Move one batch, and return whether more may be waiting."""
        store = self._store
        await store.archive.run(lambda _: None)  # nothing is read for a database that is away
        now, closed_before = time.monotonic(), dated(datetime.now(UTC) - self._linger, "")
        self._refused = {name: due for name, due in self._refused.items() if due > now}
        number, identity, games, tables, stored = await store.redis.eval(
            _NEXT_BATCH, len(_KEYS), *_KEYS, closed_before, BATCH, BATCH_BYTES, *self._refused
        )
        if not (number and identity):
            return False
        tables = [(position, data) for position, data in tables if not _is_in_play(data)]
        # After a restore, the database may have a record that Redis lacks.
        game_rows = {
            GameRow(summary, record): position
            for position, summary, record in games
            if summary and record
        }
        batch = Batch(
            list(game_rows),
            [TableRow(position, data) for position, data in tables if data],
            [FileRow(*pair) for pair in stored],
            number,
        )
        refused = await store.archive.write(
            lambda database: database.add_in_order(batch, identity.decode())
        )
        if refused is None:
            return False
        for row, reason in refused.items():
            self._keep_in_redis(game_rows[row] if isinstance(row, GameRow) else row[0], reason)
        drops = [(position, _drop_game(position, summary)) for position, summary, _ in games]
        drops += [(position, _drop_table(position, data)) for position, data in tables]
        drops += [(row.name, drop_file(row)) for row in batch.files]
        await store.commit([drop for name, drop in drops if name not in self._refused])
        size = sum(len(row[1]) for row in (*batch.games, *batch.files))
        return max(len(games), len(tables), len(stored)) == BATCH or size >= BATCH_BYTES

    def _keep_in_redis(self, name: bytes, reason: str) -> None:
        log.warning("the database refused a row", row=name.decode(), reason=reason)
        self._refused[name] = time.monotonic() + RETRY_SECONDS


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
