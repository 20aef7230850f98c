"""The evaluator's loop. It stores nothing, so any replica can take any request."""

import asyncio
import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Final

import msgspec
import structlog

from parlour._amqp import Delivery
from parlour._protocol import to_sender
from parlour._service import Received, Replica, Service, Settings, fault_location, wire_replica
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.poker import POKER, PokerCommand
from parlour_poker._account_queue import AccountQueue, is_brief
from parlour_poker._evaluator import eval5

MAX_OPEN: Final = 32
"""Of one account's requests that are not brief."""

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    eval5(range(5))  # loads the tables before anyone waits for them
    threads = os.cpu_count() or 1
    with ThreadPoolExecutor(threads) as pool:
        await Evaluator(wire_replica(POKER, settings), pool, threads).run()


@dataclass
class _Open:
    request: PokerCommand
    delivery: Delivery


@dataclass
class _Account:
    queue: AccountQueue
    requests: dict[asyncio.Task[None], _Open]


class Evaluator(Service):
    decoder = msgspec.json.Decoder(PokerCommand)
    counts_requests = False  # asking fast is what it is for, so only refusals count

    def __init__(self, replica: Replica, pool: Executor, threads: int) -> None:
        super().__init__(replica)
        self._pool = pool
        self._threads = threads
        self._accounts: dict[str, _Account] = {}

    async def handle(self, received: Iterator[Received]) -> None:
        for delivery, request in received:
            if delivery.sender not in self._accounts:
                self._accounts[delivery.sender] = _Account(
                    AccountQueue(self._pool, self._threads), {}
                )
            account = self._accounts[delivery.sender]
            asked = _Open(request, delivery)
            if is_brief(request):
                await self._answer(account.queue, asked)
            else:
                self._begin(account, asked)

    async def sweep(self, replicas: set[str]) -> None:
        self._accounts = {name: each for name, each in self._accounts.items() if each.requests}

    def _begin(self, account: _Account, asked: _Open) -> None:
        for earlier in account.requests.values():
            if asked.request.id and earlier.request == asked.request:
                earlier.delivery = asked.delivery  # sent again, perhaps from a new connection
                return
        if len(account.requests) >= MAX_OPEN:
            message = f"an account has at most {MAX_OPEN} batches and equities open at once"
            self.refuse(
                asked.delivery, ParlourError(ErrorCode.BUSY, message), {"id": asked.request.id}
            )
            return
        task = asyncio.create_task(self._answer(account.queue, asked))
        account.requests[task] = asked
        task.add_done_callback(account.requests.pop)

    async def _answer(self, queue: AccountQueue, asked: _Open) -> None:
        try:
            reply = await queue.answer(asked.request)
        except Exception as error:
            self.refuse(asked.delivery, _refusal(error), {"id": asked.request.id})
        else:
            self.bus.post(to_sender(asked.delivery.sender, asked.delivery.reply_to), reply)


def _refusal(error: Exception) -> ParlourError:
    if isinstance(error, ParlourError):
        return error
    if isinstance(error, ValueError):
        return ParlourError(ErrorCode.BAD_CARDS, str(error))
    log.error("a request failed", fault=fault_location(error))
    return ParlourError(ErrorCode.FAILED, "the evaluator failed; its log says where")
