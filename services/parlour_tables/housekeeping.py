"""The table manager's work beside its loop, which waits on the database or on the broker."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Final

import aiohttp
import structlog
from redis import RedisError, ResponseError

from parlour._amqp import Bus
from parlour._protocol import INBOX_BYTES
from parlour._service import SWEEP_SECONDS, WRITE_SECONDS, DatabaseAway, Store, fault_location
from parlour_tables.archiving import move_batch
from parlour_tables.broker_admin import BrokerAdmin
from parlour_tables.retention import forget_before

UNACKNOWLEDGED: Final = (
    f"over {INBOX_BYTES >> 20} MiB of your inbox is unacknowledged; "
    "consume it with automatic acknowledgement"
)

log = structlog.get_logger()


class Housekeeping:
    def __init__(self, store: Store, bus: Bus, admin: BrokerAdmin, keep: timedelta) -> None:
        self.is_in_charge = False
        """Whether this replica moves what is finished. Two would only repeat each other's work."""
        self.has_erased = False
        self._store, self._bus, self._admin, self._keep = store, bus, admin, keep
        self._inboxes: dict[str, int] = {}
        self._has_inboxes = asyncio.Event()

    async def run(self) -> None:
        await asyncio.gather(_repeat(self._tend_stores), _repeat(self._check_inboxes))

    def check_inbox(self, user: str, body_size: int) -> None:
        self._inboxes[user] = body_size
        self._has_inboxes.set()

    async def _tend_stores(self) -> bool:
        has_erased, has_more = self.has_erased, False
        if self.is_in_charge and self._keep:
            has_more = await forget_before(datetime.now(UTC) - self._keep, self._store, self._bus)
        if (self.is_in_charge or has_erased) and await move_batch(self._store):
            return True
        if has_erased:  # both stores' logs still hold the old data
            self.has_erased = False
            with suppress(ResponseError):  # somebody else's Redis may forbid it
                await self._store.redis.bgrewriteaof()
            await self._store.archive.run(lambda it: it.scrub(), WRITE_SECONDS)
        return has_more

    async def _check_inboxes(self) -> bool:
        await self._has_inboxes.wait()
        self._has_inboxes.clear()
        inboxes, self._inboxes = self._inboxes, {}
        for user, body_size in inboxes.items():
            if await self._admin.unacknowledged(user) * body_size > INBOX_BYTES:
                log.warning("disconnected for not acknowledging", player=user)
                await self._admin.disconnect(user, UNACKNOWLEDGED)
        return True


async def _repeat(work: Callable[[], Awaitable[bool]]) -> None:
    """At once while `work` says that there is more. The loop reports a server that is away."""
    while True:
        try:
            if await work():
                continue
        except (RedisError, DatabaseAway, aiohttp.ClientError, TimeoutError):
            pass
        except Exception as error:
            log.error("housekeeping failed", fault=fault_location(error))
        await asyncio.sleep(SWEEP_SECONDS)
