"""What handed-in bots printed. Logs of faults have their own list, so they are kept longer."""

import zlib
from typing import Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR
from parlour._store.store import Store
from parlour._store.stored_files import delete_file, load_file, put_file
from parlour._store.stored_games import SEALED
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.messages.submissions import LogFound, LoggedGame, LogsListed
from parlour_course.hand_ins.stored import log_file, log_keys

MAX_KEPT: Final = 500
"""An account keeps this many logs of games with a fault, and as many of games without."""
MAX_LISTED: Final = 50
MAX_LOG: Final = 16 << 10

_games: Final = msgspec.json.Decoder(LoggedGame)


def keep_text(transaction: Transaction, owner: str, log_id: str, text: str) -> None:
    """A long log loses its middle, since a traceback is at its end."""
    if len(text) > MAX_LOG:
        text = f"{text[: MAX_LOG // 4]}\n(…)\n{text[-MAX_LOG * 3 // 4 :]}"
    put_file(transaction, log_file(owner, log_id), zlib.compress(text.encode()))


async def keep_log(transaction: Transaction, owner: str, game: LoggedGame, text: str) -> None:
    keys = log_keys(owner)
    key = keys.faults if game.fault else keys.games
    for stored in await transaction.store.redis.lrange(key, MAX_KEPT - 1, -1):
        delete_file(transaction, log_file(owner, _games.decode(stored).game_id))
        transaction.run("LREM", key, -1, stored)
    transaction.run("LPUSH", key, msgspec.json.encode(game))
    keep_text(transaction, owner, game.game_id, text)


async def list_logs(store: Store, sender: str, owner: str) -> LogsListed:
    keys, reading = log_keys(owner), store.redis.pipeline()
    reading.lrange(keys.games, 0, MAX_LISTED - 1).lrange(keys.faults, 0, MAX_LISTED - 1)
    games = [_games.decode(data) for stored in await reading.execute() for data in stored]
    if games and sender != OPERATOR:
        sealed = await store.redis.smismember(SEALED, [game.game_id for game in games])
        games = [game for game, is_sealed in zip(games, sealed, strict=True) if not is_sealed]
    return LogsListed(games=sorted(games, key=lambda game: game.ended, reverse=True))


async def find_log(store: Store, sender: str, owner: str, log_id: str) -> LogFound:
    stored = await load_file(store, log_file(owner, log_id))
    is_sealed = await store.redis.sismember(SEALED, log_id)
    if stored is None or (is_sealed and sender != OPERATOR):
        raise ParlourError(
            ErrorCode.UNKNOWN_RECORD, f"{owner} has no open log of '{printable(log_id)}'"
        )
    return LogFound(text=zlib.decompress(stored).decode())
