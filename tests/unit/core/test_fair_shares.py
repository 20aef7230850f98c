"""The queue that every service shares, by a clock that the work moves."""

import asyncio
from collections import Counter

import pytest

from parlour._protocol.names import OPERATOR
from parlour._service.fair_pool import FairPool
from parlour._service.fair_queue import MAX_BYTES_OF_ALL, MAX_WAITING, MAX_WAITING_BYTES, FairQueue
from parlour._service.usage import FAIR_SHARE, SECONDS_PER_BYTE, Usage


class Replica:
    def __init__(self, **settings):
        self.now, self.usage, self.spent = 1000.0, Usage(), Counter()
        self.queue = FairQueue(self.usage, clock=lambda: self.now, **settings)

    def put(self, account, seconds, count=1, size=0):
        for _ in range(count):
            self.queue.put(account, (account, seconds, size))

    def cycle(self):
        served = []
        for account, seconds, size in self.queue.turns(0.01):
            self.now += seconds
            self.spent[account] += seconds
            self.usage.charge(account, size=size)
            served.append(account)
        self.now += 0 if served else 0.001
        return served

    def run(self, seconds, each_cycle=lambda: None):
        end = self.now + seconds
        while self.now < end:
            each_cycle()
            self.cycle()


def test_accounts_that_all_wait_get_the_same_time_whatever_their_requests_cost():
    replica = Replica()
    for account, seconds in {"ann": 0.05, "bob": 0.001, "cyd": 0.01}.items():
        replica.put(account, seconds, 9000)
    replica.run(15)
    assert list(replica.spent.values()) == [pytest.approx(5, rel=0.1)] * 3


def test_bytes_count_as_time():
    replica = Replica()
    replica.put("ann", 0.001, 5000, size=round(0.003 / SECONDS_PER_BYTE))
    replica.put("bob", 0.001, 5000)
    replica.run(3)
    assert replica.spent["bob"] > 2 * replica.spent["ann"]


def test_a_newcomer_goes_next_and_the_operator_first_of_all():
    replica = Replica()
    replica.put(OPERATOR, 0.5)
    replica.cycle()
    replica.put("ann", 0.001, 1000)
    replica.cycle()
    replica.put("bob", 0.001)
    replica.put(OPERATOR, 0.001)
    assert replica.cycle()[:3] == [OPERATOR, "bob", "ann"]


def test_an_account_that_is_alone_is_never_slowed():
    replica = Replica()
    replica.put("ann", 0.02, 1000)
    replica.run(10)
    assert replica.spent["ann"] == pytest.approx(10, abs=0.03)


@pytest.mark.parametrize(("for_moves", "share"), [(False, FAIR_SHARE), (True, 1)])
def test_only_requests_leave_room_for_an_account_that_comes_and_goes(for_moves, share):
    replica = Replica(for_moves=for_moves)
    replica.put("ann", 0.02, 1000)
    replica.run(
        10, lambda: replica.queue.holds("bob", 1) or replica.queue.put("bob", ("bob", 0.0005, 0), 1)
    )
    assert replica.spent["ann"] / 10 == pytest.approx(share, abs=0.07)


def test_the_heaviest_accounts_are_named_and_then_forgotten():
    replica = Replica()
    replica.put("ann", 0.01, 9000)
    replica.run(30)
    assert replica.usage.heaviest() == {"ann": pytest.approx(1, abs=0.1)}
    replica.usage.age(replica.now + 100)
    assert replica.usage.heaviest() == {}


def test_a_queue_is_full_by_count_or_bytes_but_an_empty_one_never():
    queue = FairQueue(Usage())
    for _ in range(MAX_WAITING):
        assert not queue.is_full("many")
        queue.put("many", None)
    queue.put("large", None, size=MAX_WAITING_BYTES)
    queue.put("small", None, size=1)
    assert [queue.is_full(it) for it in ("many", "large", "small")] == [True, True, False]
    queue.put("largest", None, size=MAX_BYTES_OF_ALL)
    assert [queue.is_full(it) for it in ("small", "new")] == [True, False]
    queue.drop("largest")
    assert not queue.is_full("small")


async def test_a_pool_keeps_places_for_others_and_forgets_those_who_give_up():
    pool, running, ended = FairPool(Usage(), 2), [], asyncio.Event()

    async def work(account):
        async with pool.place(account):
            running.append(account)
            await ended.wait()

    tasks = [asyncio.create_task(work(it)) for it in [*["ann"] * 5, "bob", "cyd", "dee"]]
    await asyncio.sleep(0)
    assert running == ["ann", "ann", "bob", "cyd"]
    tasks.pop(2).cancel()
    ended.set()
    await asyncio.gather(*tasks)
    assert running[4:] == ["dee", "ann", "ann"]
