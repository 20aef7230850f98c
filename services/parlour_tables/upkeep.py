"""What is done without being asked: counting results, and keeping the tables up to date."""

from typing import Final

import msgspec
from msgspec.structs import replace

from parlour._protocol.routes import TABLES
from parlour._store import stored_games
from parlour._store.positions import undated
from parlour._store.privacy import Erasure
from parlour._store.stored_erasures import recent_erasures
from parlour._store.stored_games import SUMMARIES
from parlour.messages.results import GameSummary
from parlour_tables.accounts.erasure import without_erased
from parlour_tables.results.ratings import rated_finishes
from parlour_tables.results.stats import count_game
from parlour_tables.tables.lobby import ALL, DUE, OPEN, Lobby, decode_table, table_field
from parlour_tables.tables.spectators import forbidden_spectators

OWED: Final = stored_games.owed_key(TABLES)
BATCH: Final = 100
"""How many results, or tables that are due, one commit handles."""


async def count_results(lobby: Lobby) -> bool:
    """Count a batch of results, and return whether more may be waiting."""
    transaction = lobby.transaction
    owed = await transaction.store.redis.hrandfield(OWED, BATCH, withvalues=True)
    games = [game_id.decode() for game_id in owed[::2]]
    tables = [table for stored in owed[1::2] if (table := msgspec.json.decode(stored))]
    await transaction.prefetch(
        [*((key, game) for game in games for key in (OWED, SUMMARIES)), *map(table_field, tables)]
    )
    erasures = await recent_erasures(transaction) if games else {}
    for game_id in games:
        await count_result(lobby, game_id, erasures)
    return len(games) == BATCH


async def count_result(
    lobby: Lobby, game_id: str, erasures: dict[str, Erasure] | None = None
) -> None:
    """The game leaves the list of owed results in the same commit, so it counts once."""
    transaction = lobby.transaction
    if await transaction.get(OWED, game_id, msgspec.Raw) is None:
        return
    stored_games.drop_owed_result(transaction, TABLES, game_id)
    summary = await transaction.get(SUMMARIES, game_id, GameSummary)
    if summary is None:
        return
    summary = await stored_games.with_result(transaction.store, summary)
    erasures = await recent_erasures(transaction) if erasures is None else erasures
    summary = await without_erased(transaction, summary, erasures)
    table = await lobby.load(summary.table) if summary.table else None
    is_public = table is None or not table.public.private
    stored_games.index_game(transaction, replace(summary, public=is_public))
    await count_game(transaction, summary.game, rated_finishes(summary, table))
    if table is not None:
        with lobby.changing(table):
            table.end_game()


async def lapse_tables(lobby: Lobby) -> None:
    redis = lobby.transaction.store.redis
    due = [
        key.decode() for key in await redis.zrangebyscore(DUE, 0, lobby.now.timestamp(), 0, BATCH)
    ]
    await lobby.transaction.prefetch(map(table_field, due))
    for table_id in due:
        table = await lobby.load(table_id)
        if table is not None and table.due is not None and table.due <= lobby.now:
            with lobby.changing(table):
                table.lapse(lobby.now)


async def dismiss_spectators(lobby: Lobby) -> None:
    """Send away from every open table those whom the privacy settings do not let watch."""
    redis, privacy = lobby.transaction.store.redis, await lobby.privacy()
    if privacy.visitors and privacy.results:
        return
    ids = [undated(member) for member in await redis.zrange(OPEN, 0, -1)]
    # Only the tables that must change join the transaction, or it would seldom commit.
    for seen in map(decode_table, await redis.hmget(ALL, ids) if ids else []):
        if seen is None or not forbidden_spectators(seen, privacy):
            continue
        if table := await lobby.load(seen.public.id):
            with lobby.changing(table):
                pass  # every change sends them away
