"""The epoch, which keeps a replica that was only frozen from committing."""

import pytest

from parlour._engine.owned_games import OwnedGames
from parlour._service import Store, Transaction, journal_key, open_game
from parlour_ops.stack.plan import redis_url
from tests.support.tables import answer, game_spec


@pytest.fixture
async def store(hall):
    """A database of the hall's Redis that its services do not use."""
    store = Store(redis_url(hall.home, hall.ports.redis).replace("/0", "/7"))
    await store.redis.flushdb()
    open_game(transaction := Transaction(store), game_spec())
    await store.commit([transaction])
    yield store
    await store.close()


async def take_over(store, replica):
    owner = OwnedGames(store, "dominoes", replica)
    await owner.scan({replica})
    [referee] = await owner.adopt()
    referee.resume()
    assert await owner.commit({"game": referee}, []) == [referee]
    return owner, referee


@pytest.mark.parametrize("takers", [["b"], ["b", "a"]], ids=["by another", "and back again"])
async def test_an_owner_whose_game_was_taken_can_commit_nothing_more(store, takers):
    frozen, stale = await take_over(store, "a")
    for replica in takers:  # in the second case, only the epoch tells the two owners apart
        owner, referee = await take_over(store, replica)
    journal = await store.redis.lrange(journal_key("game"), 0, -1)
    stale.clock.start(0)
    stale.tick(1000)
    assert stale.match.ejections
    assert (await frozen.commit({"game": stale}, []), frozen.games) == ([], {})
    assert await store.redis.lrange(journal_key("game"), 0, -1) == journal
    answer(referee)
    assert await owner.commit({"game": referee}, []) == [referee]
