"""One account's requests. Long ones are done in slices, in turn with other accounts'."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Final, TypeVar

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Reply
from parlour.messages.poker import (
    MAX_PACKED_HANDS,
    BestHandsFound,
    CalculateEquity,
    DescribeHands,
    EquityCalculated,
    EquityResult,
    EquitySpot,
    EvaluateHands,
    EvaluatePacked,
    FindBestHands,
    HandsDescribed,
    HandsEvaluated,
    JudgeShowdowns,
    PackedEvaluated,
    PokerCommand,
    ShowdownsJudged,
)
from parlour_poker import _answers
from parlour_poker._equity import QUICK, Plan, make_plan
from parlour_poker._evaluator import eval_many
from parlour_poker._spot import read_spot

MAX_STEPS: Final = 10 * QUICK
"""Of all the spots of one request."""
_SLICE: Final = 20

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def is_brief(request: PokerCommand) -> bool:
    """A brief request is answered without ever waiting."""
    match request:
        case EvaluatePacked():
            return True
        case CalculateEquity():
            return False
        case JudgeShowdowns():
            return len(request.showdowns) <= 1
        case _:
            return len(request.hands) <= 1


class AccountQueue:
    """Its locks are first come, first served, so an account has one place in every queue."""

    def __init__(self, pool: Executor, threads: int) -> None:
        self._pool = pool
        self._threads = threads
        self._loop_turn = asyncio.Lock()
        self._pool_turns = asyncio.Semaphore(threads)

    async def answer(self, request: PokerCommand) -> Reply:
        match request:
            case EvaluatePacked(cards=cards, size=size):
                if len(cards) > MAX_PACKED_HANDS * size:
                    raise ParlourError(
                        ErrorCode.TOO_LARGE, f"pack at most {MAX_PACKED_HANDS:,} hands"
                    )
                packed = _answers.little_endian(eval_many(cards, size)).tobytes()
                return PackedEvaluated(id=request.id, values=packed)
            case EvaluateHands(hands=hands):
                return HandsEvaluated(id=request.id, values=await self._each(_answers.value, hands))
            case FindBestHands(hands=hands):
                best = await self._each(_answers.best_hand, hands)
                return BestHandsFound(id=request.id, hands=best)
            case DescribeHands(hands=hands):
                described = await self._each(_answers.described_hand, hands)
                return HandsDescribed(id=request.id, hands=described)
            case JudgeShowdowns(showdowns=showdowns):
                results = await self._each(_answers.showdown_result, showdowns)
                return ShowdownsJudged(id=request.id, results=results)
            case CalculateEquity():
                return EquityCalculated(id=request.id, results=await self._equities(request))

    async def _each(
        self, work: Callable[[Item], Answer], items: Sequence[Item], at_once: int = _SLICE
    ) -> list[Answer]:
        if len(items) == 1:
            return [work(items[0])]
        answers: list[Answer] = []
        for start in range(0, len(items), at_once):
            async with self._loop_turn:
                for item in items[start : start + at_once]:
                    with _naming(len(answers), of=len(items)):
                        answers.append(work(item))
                await asyncio.sleep(0)
        return answers

    async def _equities(self, request: CalculateEquity) -> list[EquityResult]:
        def plan(spot: EquitySpot) -> Plan:
            checked = read_spot(spot.hands, spot.board, spot.dead)
            return make_plan(checked, request.exact, request.samples, request.seed)

        plans = await self._each(plan, request.spots, at_once=1)
        if sum(each.steps for each in plans) > MAX_STEPS:
            raise ParlourError(
                ErrorCode.TOO_MUCH_WORK,
                "ask for fewer spots or samples, or not for an exact answer",
            )
        results = []
        for row, each in enumerate(plans):
            with _naming(row, of=len(plans)):
                results.append(_answers.equity_result(each.conclude(await self._run(each))))
        return results

    async def _run(self, plan: Plan) -> list[list[float]]:
        parts = iter(range(plan.parts))
        results = []
        loop = asyncio.get_running_loop()

        async def take_parts() -> None:
            for part in parts:
                async with self._pool_turns:
                    results.append(await loop.run_in_executor(self._pool, plan.work, part))

        await asyncio.gather(*(take_parts() for _ in range(min(self._threads, plan.parts))))
        return results


@contextmanager
def _naming(row: int, *, of: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"row {row}: {error}" if of > 1 else str(error)) from None
