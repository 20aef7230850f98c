"""Takes hand-ins beside a service's own loop, so that the service's work never delays one.

Every runner and every table manager has a desk, and the broker gives each request to them all.
A hand-in is therefore timed and stored at once for as long as any of them runs.
"""

import asyncio
from functools import partial
from typing import Final

import msgspec
import structlog
from redis import RedisError

from parlour import ParlourError
from parlour._amqp.bus import Bus, Delivery
from parlour._amqp.queues import BroadcastQueue
from parlour._service.inbox_meter import meter_inboxes
from parlour._service.intake import Intake, refusal_of
from parlour._service.logs import fault_location
from parlour._service.settings import Settings
from parlour._service.usage import WAITING_SECONDS
from parlour._store.store import Store
from parlour._store.transaction import transact
from parlour.messages.submissions import HAND_INS, HandInCommand
from parlour_course.hand_ins.taking import take_hand_in

CYCLE_SECONDS: Final = 0.01
RETRY_SECONDS: Final = 0.5

log = structlog.get_logger()


class HandInDesk:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._bus = Bus(Settings.from_environment().broker_url, BroadcastQueue(HAND_INS))
        self._intake = Intake(self._bus, msgspec.json.Decoder(HandInCommand))
        self._has_work = asyncio.Event()
        meter_inboxes(self._bus)

    async def run(self) -> None:
        try:
            await self._bus.open(self._on_delivery, wait=True)
            while True:
                await self._has_work.wait()
                for delivery, request in self._intake.turns(CYCLE_SECONDS):
                    await self._answer(delivery, request)
                if self._intake.queue:
                    await asyncio.sleep(0 if self._intake.queue.is_ready else WAITING_SECONDS)
                else:
                    self._has_work.clear()
        finally:
            await self._bus.close()

    def _on_delivery(self, delivery: Delivery) -> None:
        self._intake.take(delivery, self._intake.enqueue)
        self._has_work.set()

    async def _answer(self, delivery: Delivery, request: HandInCommand) -> None:
        """A request that has arrived waits for Redis to come back, and so keeps its time."""
        decide = partial(take_hand_in, delivery, request)
        while True:
            try:
                await self._store.wait_until_migrated()
                self._intake.reply(delivery, await transact(self._store, self._bus, decide))
            except RedisError:
                await asyncio.sleep(RETRY_SECONDS)
                continue
            except ParlourError as error:
                self._intake.reply(delivery, refusal_of(request.id, error))
            except Exception as error:
                log.error("a hand-in could not be taken", fault=fault_location(error))
            return
