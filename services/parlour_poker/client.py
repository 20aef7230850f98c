"""A client for a hall's poker evaluator, for programs that do not run the evaluator themselves."""

import asyncio
import re
from array import array
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any, Final, TypeVar

from parlour import ErrorCode, ParlourError
from parlour._protocol.wire import MAX_BODY_BYTES, encode_json
from parlour.client import Client
from parlour.messages import Reply, Request, poker
from parlour_poker.evaluator.answers import little_endian
from parlour_poker.evaluator.cards import Cards, card_name, parse_cards
from parlour_poker.evaluator.equity import SAMPLES

__all__ = ["PokerClient"]

_HANDS_AT_ONCE: Final = 50_000

ReplyT = TypeVar("ReplyT", bound=Reply)


class PokerClient:
    """Sends requests through an open `Client`. A refusal raises `ParlourError`."""

    def __init__(self, client: Client, *, timeout: float = 60.0) -> None:
        self._client = client
        self._timeout = timeout
        # These limits keep the open requests within what the service allows one account.
        self._batches = asyncio.Semaphore(8)
        self._equities = asyncio.Semaphore(16)

    async def evaluate(self, cards: Cards) -> int:
        return (await self.evaluate_many([cards]))[0]

    async def evaluate_many(self, hands: Iterable[Cards]) -> list[int]:
        request = poker.EvaluateHands(hands=_texts(hands))
        return (await self._ask(request, poker.HandsEvaluated, len(request.hands))).values

    async def evaluate_packed(self, hands: Any, size: int = 0) -> "array[int]":
        """Evaluate any number of hands, with the same arguments and result as `eval_many`."""
        view = memoryview(hands)
        size = view.shape[1] if view.shape and view.ndim == 2 else size
        if view.itemsize != 1 or view.ndim > 2 or size not in (5, 6, 7):
            raise ValueError("hands are bytes in the shape (N, 5..7), or are flat with a size")
        cards = view.tobytes()
        firsts = range(0, -(-len(cards) // size), _HANDS_AT_ONCE)
        parts = await asyncio.gather(*(self._packed(cards, size, first) for first in firsts))
        return little_endian(array("H", b"".join(parts)))

    async def best_five(self, cards: Cards) -> poker.BestHand:
        return (await self.best_five_many([cards]))[0]

    async def best_five_many(self, hands: Iterable[Cards]) -> list[poker.BestHand]:
        request = poker.FindBestHands(hands=_texts(hands))
        return (await self._ask(request, poker.BestHandsFound, len(request.hands))).hands

    async def describe(self, cards: Cards) -> poker.DescribedHand:
        return (await self.describe_many([cards]))[0]

    async def describe_many(self, hands: Iterable[Cards]) -> list[poker.DescribedHand]:
        request = poker.DescribeHands(hands=_texts(hands))
        return (await self._ask(request, poker.HandsDescribed, len(request.hands))).hands

    async def showdown(
        self, hands: Iterable[Cards], board: Cards = "", *, omaha: bool = False
    ) -> poker.ShowdownResult:
        return (await self.showdown_many([poker.Showdown(_texts(hands), _text(board), omaha)]))[0]

    async def showdown_many(
        self, showdowns: Sequence[poker.Showdown]
    ) -> list[poker.ShowdownResult]:
        request = poker.JudgeShowdowns(showdowns=list(showdowns))
        return (await self._ask(request, poker.ShowdownsJudged, len(showdowns))).results

    async def equity(
        self,
        hands: Iterable[Cards],
        board: Cards = "",
        dead: Cards = "",
        *,
        exact: bool | None = None,
        samples: int = SAMPLES,
        seed: int = 0,
    ) -> poker.EquityResult:
        spot = poker.EquitySpot(_texts(hands), _text(board), _text(dead))
        return (await self.equity_many([spot], exact=exact, samples=samples, seed=seed))[0]

    async def equity_many(
        self,
        spots: Sequence[poker.EquitySpot],
        *,
        exact: bool | None = None,
        samples: int = SAMPLES,
        seed: int = 0,
    ) -> list[poker.EquityResult]:
        request = poker.CalculateEquity(spots=list(spots), exact=exact, samples=samples, seed=seed)
        async with self._equities:
            return (await self._ask(request, poker.EquityCalculated, 1)).results

    async def _packed(self, cards: bytes, size: int, first: int) -> bytes:
        async with self._batches:
            part = cards[first * size : (first + _HANDS_AT_ONCE) * size]
            request = poker.EvaluatePacked(cards=part, size=size)
            try:
                return (await self._request(request, poker.PackedEvaluated)).values
            except ParlourError as error:
                message = re.sub(r"(?<=^row )\d+", lambda n: str(int(n[0]) + first), error.message)
                raise ParlourError(error.code, message) from None

    async def _ask(self, request: Request, reply: type[ReplyT], items: int) -> ReplyT:
        # The hall does not read a body that is too large, so its refusal would name no request.
        if len(encode_json(request)) > MAX_BODY_BYTES - 128:
            raise ParlourError(ErrorCode.TOO_LARGE, f"a request is at most {MAX_BODY_BYTES} bytes")
        async with self._batches if items > 1 else nullcontext():
            return await self._request(request, reply)

    async def _request(self, request: Request, reply: type[ReplyT]) -> ReplyT:
        return await self._client.request(request, reply, to=poker.POKER, timeout=self._timeout)


def _text(cards: Cards) -> str:
    return cards if isinstance(cards, str) else "".join(map(card_name, parse_cards(cards)))


def _texts(hands: Iterable[Cards]) -> list[str]:
    return [_text(hand) for hand in hands]
