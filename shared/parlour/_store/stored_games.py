"""How games are kept in Redis, and what one service owes another about them.

journal:GAME    list  the spec, then the entries, while the game is in play
owners:ENGINE   hash  game -> REPLICA/EPOCH, which every commit of that game compares
owed:ENGINE     hash  game -> the seating that its table wants
owed:SERVICE    hash  game -> its table, from the game's end until its result is counted

The first three of these hold a game only until it is counted and moved to the database.

records         hash  game -> its record, deflated
summaries       hash  game -> its GameSummary
finished        zset  every finished game, as a `dated` id
finished:NAME   zset  one player's finished games, from when each is counted
sealed          set   games whose records only an operator may have, for now
"""

import zlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Final

import msgspec
from msgspec.structs import replace

from parlour._protocol.internal_messages import Adopt, Wake
from parlour._protocol.routes import to_all_replicas, to_service
from parlour._referee.journal import GameSpec, Seating
from parlour._store.committer import Change
from parlour._store.positions import dated, undated
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour.messages.results import GameSummary
from parlour.record import Record
from parlour.registry import find_game

if TYPE_CHECKING:
    from parlour._store.database.database import Database

RECORDS: Final = "records"
SUMMARIES: Final = "summaries"
FINISHED: Final = "finished"
SEALED: Final = "sealed"
UNOWNED: Final = "/0"

_summaries: Final[msgspec.json.Decoder[GameSummary | None]] = msgspec.json.Decoder(
    GameSummary | None
)


def journal_key(game_id: str) -> str:
    return f"journal:{game_id}"


def owners_key(engine: str) -> str:
    return f"owners:{engine}"


def owed_key(service: str) -> str:
    return f"owed:{service}"


def finished_key(player: str | None) -> str:
    return f"{FINISHED}:{player}" if player else FINISHED


def open_game(transaction: Transaction, spec: GameSpec) -> None:
    engine = find_game(spec.game).engine
    transaction.run("RPUSH", journal_key(spec.id), msgspec.json.encode(spec))
    transaction.run("HSET", owners_key(engine), spec.id, UNOWNED)
    transaction.post(to_service(engine), Adopt(game_id=spec.id))


def reseat_game(transaction: Transaction, game: str, game_id: str, seating: Seating) -> None:
    engine = find_game(game).engine
    transaction.put(owed_key(engine), game_id, seating)
    transaction.post(to_all_replicas(engine), Wake())


def close_game(change: Change, spec: GameSpec, record: Record) -> None:
    change.run("HSET", RECORDS, record.id, zlib.compress(record.to_json(), 3))
    summary = replace(summarise(record), course_id=spec.course_id, assignment_id=spec.assignment_id)
    change.run("HSET", SUMMARIES, record.id, msgspec.json.encode(summary))
    change.run("ZADD", FINISHED, 0, dated(record.started, record.id))
    change.run("HSET", owed_key(spec.report_to), record.id, msgspec.json.encode(record.table))
    change.run("HDEL", owners_key(find_game(spec.game).engine), record.id)
    change.run("DEL", journal_key(record.id))


def owe_result(transaction: Transaction, service: str, game_id: str) -> None:
    """Have a service count a game that was at no table."""
    transaction.put(owed_key(service), game_id, None)


def drop_owed_result(transaction: Transaction, service: str, game_id: str) -> None:
    transaction.delete(owed_key(service), game_id)


def set_sealed(change: Change, game_id: str, *, is_sealed: bool) -> None:
    change.run("SADD" if is_sealed else "SREM", SEALED, game_id)


def index_game(transaction: Transaction, summary: GameSummary) -> None:
    transaction.put(SUMMARIES, summary.id, summary)
    for name in set(summary.players):
        transaction.run("ZADD", finished_key(name), 0, dated(summary.started, summary.id))


def unindex_game(change: Change, player: str | None, position: bytes) -> None:
    change.run("ZREM", finished_key(player), position)


def replace_record(change: Change, game_id: str, compressed: bytes) -> None:
    change.run("HSET", RECORDS, game_id, compressed)


def drop_game(change: Change, position: bytes, players: Iterable[str]) -> None:
    for player in (None, *set(players)):
        unindex_game(change, player, position)
    change.run("HDEL", SUMMARIES, undated(position))
    change.run("HDEL", RECORDS, undated(position))


def summarise(record: Record) -> GameSummary:
    return GameSummary(
        id=record.id,
        game=record.game,
        table=record.table,
        started=record.started,
        players=record.players,
        scores=record.scores,
        ejected=[ejection.seat for ejection in record.ejections],
        substituted=record.substituted,
        chosen_deal=record.chosen_deal,
        aborted=record.aborted,
        result=record.result(),
    )


async def load_spec(store: Store, game_id: str) -> GameSpec | None:
    """Return a game's spec, or None if the game is not in play."""
    stored = await store.redis.lindex(journal_key(game_id), 0)
    return None if stored is None else msgspec.json.decode(stored, type=GameSpec)


async def load_record(store: Store, game_id: str) -> Record | None:
    [deflated] = await load_deflated_records(store, [game_id], 0)
    return None if deflated is None else Record.from_json(zlib.decompress(deflated))


async def load_deflated_records(
    store: Store, ids: list[str], most_bytes: int
) -> list[bytes | None]:
    """Return the first of these records, up to the one that takes them past `most_bytes`.

    Redis is read first, since a game leaves it only once the database has it.
    """
    distinct = list(dict.fromkeys(ids))
    recent = dict(zip(distinct, await store.redis.hmget(RECORDS, distinct), strict=True))

    def first(read: Callable[[str], bytes | None]) -> list[bytes | None]:
        found, size = [], 0
        for game_id in ids:
            found.append(deflated := recent[game_id] or read(game_id))
            if (size := size + len(deflated or b"")) > most_bytes:
                break
        return found

    def with_older(database: "Database") -> list[bytes | None]:
        with database.record_reader() as read:
            return first(read)

    return first(recent.get) if all(recent.values()) else await store.archive.run(with_older)


async def load_summaries(store: Store, ids: list[str]) -> list[tuple[GameSummary | None, bool]]:
    """Return each game's summary, and whether the game is sealed."""
    if not ids:
        return []
    reading = store.redis.pipeline().hmget(SUMMARIES, ids).smismember(SEALED, ids)
    recent, sealed = await reading.execute()
    moved = [game_id for game_id, summary in zip(ids, recent, strict=True) if summary is None]
    older = await store.archive.run(lambda database: database.summaries(moved)) if moved else {}
    return [
        (_summaries.decode(stored or older.get(game_id) or b"null"), bool(is_sealed))
        for game_id, stored, is_sealed in zip(ids, recent, sealed, strict=True)
    ]


async def with_result(store: Store, summary: GameSummary) -> GameSummary:
    """A summary that was stored without a result gets it from its record."""
    record = None if summary.result else await load_record(store, summary.id)
    return summary if record is None else replace(summary, result=record.result())
