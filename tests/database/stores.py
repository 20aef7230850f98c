"""The table manager's work on both stores, called step by step."""

from datetime import UTC, datetime, timedelta

from parlour._protocol.names import OPERATOR
from parlour._store.store import Store
from parlour._store.stored_games import SEALED
from parlour._store.transaction import Transaction
from parlour.messages.results import ListRecords
from parlour_tables.command_batch import answer_command
from parlour_tables.results.archiving import Mover
from parlour_tables.results.records import list_records
from parlour_tables.tables.lobby import Lobby
from parlour_tables.upkeep import count_results
from tests.support.games.long_games import finish, spec_of

NOW = datetime.now(UTC)
PLAYERS = "ann", "bob", "parlour.random", "parlour.random"


class Stores:
    def __init__(self, redis_url, database_url, redis, database):
        self.redis_url, self.redis, self.database = redis_url, redis, database
        self.database_url = database_url
        self.store = Store(redis_url, database_url, owns_database=True)

    async def finish(self, game_id, players=PLAYERS, days=0, *, state="counted", game="dominoes"):
        """`state` is `counted`, `owed` or `sealed`. Returns the record."""
        writing, started = Transaction(self.store), NOW - timedelta(days)
        owed_to = "arena" if state == "sealed" else "tables"
        record = finish(
            writing, spec_of(game, players, 1, game_id, started=started, report_to=owed_to)
        )
        if state == "sealed":
            writing.run("SADD", SEALED, game_id)
        await writing.commit()
        if state == "counted":
            await self.in_lobby(count_results)
        return record

    async def in_lobby(self, work):
        result = await work(lobby := Lobby(Transaction(self.store)))
        assert await lobby.commit()
        return result

    async def command(self, request, sender=OPERATOR):
        return await self.in_lobby(lambda lobby: answer_command(lobby, sender, request, 60))

    async def move(self):
        mover = Mover(self.store, linger=timedelta(seconds=-1))
        while await mover.move_batch():
            pass

    async def listed(self, sender=OPERATOR, **filters):
        ids, request = [], ListRecords(**filters)
        while True:
            page = await list_records(self.store, sender, request)
            ids += (it.id for it in page.games)
            if page.next is None:
                return ids
            request.after = page.next

    def in_redis(self):
        return {it.decode() for it in self.redis.hkeys("records")}
