"""The epoch, which keeps a replica that was only frozen from committing."""

import pytest
from msgspec.structs import replace

from parlour._engine.owned_games import OwnedGames
from parlour._engine.steps import Steps
from parlour._referee.journal import Attendee
from parlour._store.committer import Committer
from parlour._store.store import Store
from parlour._store.stored_games import journal_key, open_game
from parlour._store.transaction import Transaction
from parlour_ops.stack.local.plan import redis_url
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


class Owner:
    """A replica's games and steps, with a list in place of the broker."""

    def __init__(self, store, replica):
        self.sent, self.games = [], OwnedGames(store, "dominoes", replica)
        self.committer = Committer(store.url)
        self.steps = Steps(self.games, self.committer, self)

    def post_encoded(self, messages):
        self.sent += messages

    async def commit(self):
        """Returns whether anybody was told."""
        self.sent.clear()
        self.steps.add("game", self.referee)
        await self.steps.submit()
        await self.steps.publish()
        await self.committer.close()
        return bool(self.sent)


async def take_over(store, replica):
    owner = Owner(store, replica)
    await owner.games.scan({replica})
    [(token, owner.referee)] = await owner.games.claim()
    owner.games.hold(token, owner.referee)
    owner.referee.resume()
    assert await owner.commit()
    return owner


@pytest.mark.parametrize("takers", [["b"], ["b", "a"]], ids=["by another", "and back again"])
async def test_an_owner_whose_game_was_taken_can_commit_nothing_more(store, takers):
    frozen = await take_over(store, "a")
    for replica in takers:  # in the second case, only the epoch tells the two owners apart
        owner = await take_over(store, replica)
    journal = await store.redis.lrange(journal_key("game"), 0, -1)
    frozen.referee.clock.start(0)
    frozen.referee.tick(10**9)
    assert frozen.referee.match.ejections
    assert (await frozen.commit(), frozen.games.games) == (False, {})
    assert await store.redis.lrange(journal_key("game"), 0, -1) == journal
    answer(owner.referee)
    assert await owner.commit()


async def test_what_is_decided_during_a_commit_is_never_told_if_that_commit_fails(store):
    frozen = await take_over(store, "a")
    await take_over(store, "b")
    frozen.sent.clear()
    answer(frozen.referee)
    frozen.steps.add("game", frozen.referee)
    await frozen.steps.submit()
    frozen.referee.resume()  # it sends the new turn again, and has nothing to store
    frozen.steps.add("game", frozen.referee)
    await frozen.steps.submit()
    await frozen.steps.publish()
    await frozen.committer.close()
    assert frozen.sent == []


async def test_spectators_who_come_and_go_do_not_lengthen_the_journal(store):
    owner = await take_over(store, "a")
    before, seating = await store.redis.llen(journal_key("game")), owner.referee.match.seating
    for number in range(20):
        owner.referee.reseat(replace(seating, spectators=[Attendee(f"s{number}")]), 0)
        await owner.commit()
    assert await store.redis.llen(journal_key("game")) == before + 1
    assert (await take_over(store, "b")).referee.match.seating.spectators == [Attendee("s19")]
