"""The table manager's work beside its loop, which waits on the database or on the broker."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import Final

import aiohttp
import structlog
from redis import RedisError

from parlour._amqp.bus import Bus
from parlour._protocol.routes import INBOX_BYTES
from parlour._service.logs import fault_location
from parlour._service.loop import SWEEP_SECONDS
from parlour._store.archive import DatabaseAway
from parlour._store.store import Store
from parlour_course.hand_ins.desk import HandInDesk
from parlour_tables.accounts.broker_admin import BrokerAdmin
from parlour_tables.accounts.scrubbing import scrub_stores
from parlour_tables.results.archiving import Mover
from parlour_tables.results.retention import forget_before

UNACKNOWLEDGED: Final = (
    f"over {INBOX_BYTES >> 20} MiB of your inbox is unacknowledged; "
    "consume it with automatic acknowledgement"
)

log = structlog.get_logger()


class Housekeeping:
    def __init__(self, store: Store, bus: Bus, admin: BrokerAdmin, keep: timedelta) -> None:
        self.is_in_charge = False
        """Whether this replica moves finished games to the database. Only one needs to."""
        self._store, self._bus, self._admin, self._keep = store, bus, admin, keep
        self._mover = Mover(store)
        self._inboxes: dict[str, int] = {}
        self._has_inboxes = asyncio.Event()

    async def run(self) -> None:
        await asyncio.gather(
            _repeat(self._tend_stores), _repeat(self._check_inboxes), HandInDesk(self._store).run()
        )

    def check_inbox(self, user: str, body_size: int) -> None:
        self._inboxes[user] = body_size
        self._has_inboxes.set()

    async def _tend_stores(self) -> bool:
        if not self.is_in_charge:
            return False
        has_more = False
        if self._keep:
            has_more = await forget_before(datetime.now(UTC) - self._keep, self._store, self._bus)
        if await self._mover.move_batch():
            return True
        await scrub_stores(self._store, self._mover)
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
    """Repeat `work`, at once if it returns True. The main loop reports a server that is away."""
    while True:
        try:
            if await work():
                continue
        except (RedisError, DatabaseAway, aiohttp.ClientError, TimeoutError):
            pass
        except Exception as error:
            log.error("housekeeping failed", fault=fault_location(error))
        await asyncio.sleep(SWEEP_SECONDS)
