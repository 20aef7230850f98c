"""Answers requests to the evaluator. Accounts take turns at the parts of their equities."""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Final, TypeVar

from parlour import ErrorCode, ParlourError
from parlour._service.fair_pool import FairPool
from parlour._service.usage import Usage
from parlour.messages import Reply, poker
from parlour_poker.evaluator import answers as _answers
from parlour_poker.evaluator.backend import eval_many
from parlour_poker.evaluator.equity import QUICK, Plan, make_plan
from parlour_poker.evaluator.spot import read_spot

MAX_STEPS: Final = 10 * QUICK
"""The most work that all the spots of one request may take together."""

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def answer_at_once(request: poker.PokerCommand) -> Reply:
    """Answer any request except one for equities, which takes too long to answer here."""
    match request:
        case poker.EvaluatePacked(cards=cards, size=size):
            if len(cards) > poker.MAX_PACKED_HANDS * size:
                raise ParlourError(
                    ErrorCode.TOO_LARGE, f"pack at most {poker.MAX_PACKED_HANDS:,} hands"
                )
            packed = _answers.little_endian(eval_many(cards, size)).tobytes()
            return poker.PackedEvaluated(id=request.id, values=packed)
        case poker.EvaluateHands(hands=hands):
            return poker.HandsEvaluated(id=request.id, values=_each(_answers.value, hands))
        case poker.FindBestHands(hands=hands):
            return poker.BestHandsFound(id=request.id, hands=_each(_answers.best_hand, hands))
        case poker.DescribeHands(hands=hands):
            return poker.HandsDescribed(id=request.id, hands=_each(_answers.described_hand, hands))
        case poker.JudgeShowdowns(showdowns=showdowns):
            return poker.ShowdownsJudged(
                id=request.id, results=_each(_answers.showdown_result, showdowns)
            )
    raise TypeError(f"{type(request).__name__} takes too long")


def _each(work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    answers: list[Answer] = []
    with _naming(answers, of=len(items)):
        for item in items:
            answers.append(work(item))
    return answers


class Equities:
    def __init__(self, usage: Usage) -> None:
        self._cores = os.cpu_count() or 1
        self._pool = FairPool(usage, self._cores)
        self._threads = ThreadPoolExecutor(2 * self._cores)

    async def answer(self, account: str, request: poker.CalculateEquity) -> poker.EquityCalculated:
        def plan(spot: poker.EquitySpot) -> Plan:
            checked = read_spot(spot.hands, spot.board, spot.dead)
            return make_plan(checked, request.exact, request.samples, request.seed)

        plans: list[Plan] = []
        with _naming(plans, of=len(request.spots)):
            for spot in request.spots:
                plans.append(await self._in_turn(account, plan, spot))
        if sum(each.steps for each in plans) > MAX_STEPS:
            raise ParlourError(
                ErrorCode.TOO_MUCH_WORK,
                "ask for fewer spots or samples, or not for an exact answer",
            )
        results: list[poker.EquityResult] = []
        with _naming(results, of=len(plans)):
            for each in plans:
                results.append(
                    _answers.equity_result(each.conclude(await self._run(account, each)))
                )
        return poker.EquityCalculated(id=request.id, results=results)

    async def _run(self, account: str, plan: Plan) -> list[list[float]]:
        parts = iter(range(plan.parts))
        results = []

        async def take_parts() -> None:
            for part in parts:
                results.append(await self._in_turn(account, plan.work, part))

        await asyncio.gather(*(take_parts() for _ in range(min(self._cores, plan.parts))))
        return results

    async def _in_turn(self, account: str, work: Callable[[Item], Answer], item: Item) -> Answer:
        async with self._pool.place(account):
            return await asyncio.get_running_loop().run_in_executor(self._threads, work, item)


@contextmanager
def _naming(done: Sized, *, of: int) -> Iterator[None]:
    """Add the row's number to a `ValueError`. The bad row is the first that is not `done`."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"row {len(done)}: {error}" if of > 1 else str(error)) from None
