"""Players' statistics in Redis.

stats:GAME     hash  player -> their Standing
ranking:GAME   zset  player -> their rating, while their account exists
"""

import msgspec

from parlour import find_game, game_names
from parlour._house.bots import house_bots
from parlour._protocol.names import house_bot_of, is_player
from parlour._store.store import Store
from parlour._store.stored_accounts import load_account
from parlour._store.transaction import Transaction
from parlour.messages.results import GetLeaderboard, GetStats, Stats, StatsFound
from parlour_tables.results.ratings import Finish, Standing, credit


def stats_field(game: str, player: str) -> tuple[str, str]:
    return f"stats:{game}", player


def _ranking(game: str) -> str:
    return f"ranking:{game}"


async def count_game(transaction: Transaction, game: str, field: list[Finish]) -> None:
    before = {
        name: await transaction.get(*stats_field(game, name), Standing) or Standing()
        for name, _ in field
    }
    for name, standing in credit(game, field, before).items():
        transaction.put(*stats_field(game, name), standing)
        account = await load_account(transaction, name)
        if account is not None or not is_player(name):
            transaction.run("ZADD", _ranking(game), standing.rating, name)


def unrank(transaction: Transaction, name: str) -> None:
    for game in game_names():
        transaction.run("ZREM", _ranking(game), name)


async def find_stats(store: Store, request: GetStats | GetLeaderboard) -> StatsFound:
    game = find_game(request.game).name
    if isinstance(request, GetStats):
        names = request.players
    else:
        last = request.offset + request.limit - 1
        ranked_names = await store.redis.zrevrange(_ranking(game), request.offset, last)
        names = [name.decode() for name in ranked_names]
    reading = store.redis.pipeline()
    for name in names:
        reading.hget(*stats_field(game, name)).zscore(_ranking(game), name)
    found = await reading.execute()
    for rating in found[1::2]:
        reading.zcount(_ranking(game), f"({rating or 0}", "+inf")
    *above, ranked = await reading.zcard(_ranking(game)).execute()
    stats = [
        _stats(game, name, stored, None if rating is None else better + 1)
        for name, stored, rating, better in zip(names, found[::2], found[1::2], above, strict=True)
    ]
    unknown = [row.player for row in stats if not (row.results or await _exists(store, row.player))]
    return StatsFound(id=request.id, stats=stats, ranked=ranked, unknown=unknown)


async def _exists(store: Store, name: str) -> bool:
    if bot := house_bot_of(name):
        return any(bot in house_bots(find_game(game)) for game in game_names())
    account = await load_account(Transaction(store), name)
    return account is not None and account.name == name


def _stats(game: str, name: str, stored: bytes | None, ranking: int | None) -> Stats:
    if stored is None:
        return Stats(player=name, game=game)
    standing = msgspec.json.decode(stored, type=Standing)
    return Stats(
        player=name,
        game=game,
        results=standing.results,
        rating=round(standing.rating, 3),
        uncertainty=round(standing.sigma, 3),
        ranking=ranking,
        high_score=standing.high_score,
    )
