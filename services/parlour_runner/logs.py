"""What submissions printed. Games with a fault are kept apart, so that others push none out.

logs:ACCOUNT         hash  a game's id, or a trial's -> the log, deflated
logs:ACCOUNT/games   list  a LoggedGame for each game without a fault, the latest first
logs:ACCOUNT/faults  list  the same for those with one
"""

import zlib
from typing import Final

import msgspec

from parlour._protocol import OPERATOR
from parlour._service import SEALED, Store, Transaction, log_keys
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.submissions import LogFound, LoggedGame, LogsListed

MAX_KEPT: Final = 500
"""Of an account's games with a fault, and of those without."""
MAX_LISTED: Final = 50
MAX_LOG: Final = 16 << 10

_games: Final = msgspec.json.Decoder(LoggedGame)


def trial_id(game: str, version: int) -> str:
    return f"trial-{game}-{version}"


def keep_text(transaction: Transaction, owner: str, log_id: str, text: str) -> None:
    """A long log loses its middle, since a traceback is at its end."""
    if len(text) > MAX_LOG:
        text = f"{text[: MAX_LOG // 4]}\n(…)\n{text[-MAX_LOG * 3 // 4 :]}"
    transaction.run("HSET", log_keys(owner).texts, log_id, zlib.compress(text.encode()))


async def keep_log(transaction: Transaction, owner: str, game: LoggedGame, text: str) -> None:
    keys = log_keys(owner)
    key = keys.faults if game.fault else keys.games
    for stored in await transaction.store.redis.lrange(key, MAX_KEPT - 1, -1):
        transaction.run("HDEL", keys.texts, _games.decode(stored).game_id)
        transaction.run("LREM", key, -1, stored)
    transaction.run("LPUSH", key, msgspec.json.encode(game))
    keep_text(transaction, owner, game.game_id, text)


async def list_logs(store: Store, sender: str, owner: str) -> LogsListed:
    keys, reading = log_keys(owner), store.redis.pipeline()
    reading.lrange(keys.games, 0, MAX_LISTED - 1).lrange(keys.faults, 0, MAX_LISTED - 1)
    games = [_games.decode(it) for stored in await reading.execute() for it in stored]
    if games and sender != OPERATOR:
        sealed = await store.redis.smismember(SEALED, [it.game_id for it in games])
        games = [game for game, is_sealed in zip(games, sealed, strict=True) if not is_sealed]
    return LogsListed(games=sorted(games, key=lambda it: it.ended, reverse=True))


async def find_log(store: Store, sender: str, owner: str, log_id: str) -> LogFound:
    reading = store.redis.pipeline().hget(log_keys(owner).texts, log_id).sismember(SEALED, log_id)
    stored, is_sealed = await reading.execute()
    if stored is None or (is_sealed and sender != OPERATOR):
        raise ParlourError(
            ErrorCode.UNKNOWN_RECORD, f"{owner} has no open log of '{printable(log_id)}'"
        )
    return LogFound(text=zlib.decompress(stored).decode())
