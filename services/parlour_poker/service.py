"""The evaluator's loop. It stores nothing, so any replica can take any request."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import msgspec
import structlog

from parlour import ErrorCode, ParlourError
from parlour._amqp.bus import Delivery
from parlour._protocol.names import account_of
from parlour._service.intake import Received, refusal_of
from parlour._service.logs import fault_location
from parlour._service.loop import Service
from parlour._service.settings import Settings
from parlour._service.wiring import Replica, wire_replica
from parlour.messages import Reply
from parlour.messages.poker import POKER, CalculateEquity, PokerCommand
from parlour_poker.evaluator.backend import eval5
from parlour_poker.evaluator.requests import Equities, answer_at_once

MAX_OPEN: Final = 32
"""The most requests for equities that one account may have open at once."""

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    eval5(range(5))  # loads the tables before anyone waits for them
    await Evaluator(wire_replica(POKER, settings)).run()


@dataclass
class _Open:
    request: CalculateEquity
    delivery: Delivery


class Evaluator(Service):
    decoder = msgspec.json.Decoder(PokerCommand)

    def __init__(self, replica: Replica) -> None:
        super().__init__(replica)
        self._equities = Equities(self.intake.usage)
        self._open: defaultdict[str, dict[asyncio.Task[None], _Open]] = defaultdict(dict)

    async def handle(self, received: Iterator[Received]) -> None:
        for delivery, request in received:
            if isinstance(request, CalculateEquity):
                self._begin(account_of(delivery.sender), _Open(request, delivery))
                continue
            try:
                reply = answer_at_once(request)
            except Exception as error:
                reply = _refusal(request, error)
            self.intake.reply(delivery, reply)

    async def sweep(self, replicas: set[str]) -> None:
        for account in [account for account, requests in self._open.items() if not requests]:
            del self._open[account]

    def _begin(self, account: str, asked: _Open) -> None:
        requests = self._open[account]
        for earlier in requests.values():
            if asked.request.id and earlier.request == asked.request:
                earlier.delivery = asked.delivery  # sent again, perhaps from a new connection
                return
        if len(requests) >= MAX_OPEN:
            why = f"an account has at most {MAX_OPEN} equities open at once"
            self.intake.refuse_as_busy(asked.delivery, asked.request.id, why, 1)
            return
        task = asyncio.create_task(self._answer(account, asked))
        requests[task] = asked
        task.add_done_callback(requests.pop)

    async def _answer(self, account: str, asked: _Open) -> None:
        try:
            reply: Reply = await self._equities.answer(account, asked.request)
        except Exception as error:
            reply = _refusal(asked.request, error)
        self.intake.reply(asked.delivery, reply)


def _refusal(request: PokerCommand, error: Exception) -> Reply:
    if isinstance(error, ParlourError):
        return refusal_of(request.id, error)
    if isinstance(error, ValueError):
        return refusal_of(request.id, ParlourError(ErrorCode.BAD_CARDS, str(error)))
    log.error("a request failed", fault=fault_location(error))
    failure = ParlourError(ErrorCode.FAILED, "the evaluator failed; its log says where")
    return refusal_of(request.id, failure)
