import asyncio
import json

import pytest

from parlour import ParlourError
from parlour._service import rate_limit
from parlour_web.gateway import tickets
from parlour_web.gateway.connections import Credentials
from parlour_web.gateway.tab import MAX_BACKLOG_BYTES, Tab
from parlour_web.gateway.throttle import Throttle
from parlour_web.gateway.tickets import Tickets

ANN, BOB = Credentials("ann", "secret"), Credentials("bob", "secret")


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_a_throttle_allows_its_burst_and_then_one_at_a_time():
    limit = Throttle("tries", 3, 30, clock := Clock())
    for _ in range(3):
        limit.charge("ann")
    with pytest.raises(ParlourError, match="too many tries; wait 10 s"):
        limit.charge("ann")
    limit.charge("bob")
    clock.now = 10
    limit.charge("ann")
    with pytest.raises(ParlourError):
        limit.charge("ann")


def test_what_is_refunded_does_not_count():
    limit = Throttle("tries", 1, 30, Clock())
    for _ in range(5):
        limit.charge("ann")
        limit.refund("ann")
    limit.charge("ann")
    with pytest.raises(ParlourError):
        limit.charge("ann")


def test_a_throttle_remembers_only_so_many(monkeypatch):
    monkeypatch.setattr(rate_limit, "MAX_KEYS", 2)
    limit = Throttle("tries", 1, 30, Clock())
    for key in "abca":
        limit.charge(key)
    with pytest.raises(ParlourError):
        limit.charge("c")


def test_a_ticket_ends_when_it_is_used_or_too_old():
    issued = Tickets(60, clock := Clock())
    used, fresh, old = (issued.issue(ANN) for _ in range(3))
    assert [issued.redeem(it) for it in (used, used, fresh)] == [ANN, None, ANN]
    clock.now = 60
    assert issued.redeem(old) is None


def test_an_account_that_asks_for_ticket_after_ticket_pushes_out_only_its_own():
    issued = Tickets(60)
    bobs = issued.issue(BOB)
    oldest, *rest = (issued.issue(ANN) for _ in range(tickets.PER_ACCOUNT + 1))
    assert (issued.redeem(oldest), issued.redeem(bobs)) == (None, BOB)
    assert all(map(issued.redeem, rest))


async def test_a_tab_that_cannot_keep_up_is_dropped_and_the_others_get_everything():
    written, dropped = [], []

    async def write(data):
        written.extend(json.loads(data))

    stalled = Tab(lambda _: asyncio.Event().wait(), lambda: dropped.append("stalled"))
    quick = Tab(write, lambda: dropped.append("quick"))
    writers = [asyncio.create_task(tab.keep_writing()) for tab in (stalled, quick)]
    message = json.dumps("x" * (MAX_BACKLOG_BYTES // 10)).encode()
    for _ in range(11):
        for tab in (stalled, quick):
            tab.send_encoded(message)
        await asyncio.sleep(0)
    for writer in writers:
        writer.cancel()
    assert (dropped, len(written)) == (["stalled"], 11)
