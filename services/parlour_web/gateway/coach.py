"""Reviews and hints, which take a processor's time and so are limited by account."""

import asyncio
from functools import partial
from typing import Any, Final

from parlour import ErrorCode, ParlourError, Record, Turn
from parlour._house import coach
from parlour._protocol.names import VISITOR
from parlour._service.fair_pool import FairPool
from parlour._service.usage import Usage
from parlour.messages.tables import Say, TableFound
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.protocol import Hinted
from parlour_web.gateway.table_feed import TableFeed
from parlour_web.gateway.throttle import Throttle

MAX_CHOICES: Final = 300
"""The most choices that one review looks at."""
REVIEWS_AT_ONCE: Final = 10
REVIEW_SECONDS: Final = 600
REVIEWS_KEPT: Final = 200
HINTS_AT_ONCE: Final = 30
HINT_SECONDS: Final = 60
TELLING: Final = "(asked the coach for a hint)"
"""The line that tells a table about a hint. hall/chat.js looks for the same line."""


class Coach:
    def __init__(self, usage: Usage) -> None:
        self._reviews = Throttle("reviews", REVIEWS_AT_ONCE, REVIEW_SECONDS)
        self._hints = Throttle("hints", HINTS_AT_ONCE, HINT_SECONDS)
        self._hinting = FairPool(usage, 1)
        """A clock runs while a hint is awaited, so it does not queue behind reviews."""
        self._kept: dict[tuple[str, str, int], coach.Review] = {}

    async def review(self, account: str, record: Record, asked: str) -> coach.Review:
        """Review seat `asked` in the account's copy of a record. Call it in the account's turn."""
        if account == VISITOR:
            raise ParlourError(ErrorCode.REFUSED, "sign in to have a game reviewed")
        seats = [str(seat) for seat in range(len(record.players))]
        if asked not in seats:
            raise ParlourError(ErrorCode.BAD_SEAT, f"a review is of a seat from 0 to {seats[-1]}")
        key = account, record.id, int(asked)
        if key not in self._kept:
            self._reviews.charge(account)
            work = partial(coach.review, record, int(asked), max_choices=MAX_CHOICES)
            self._kept[key] = await asyncio.to_thread(work)
            if len(self._kept) > REVIEWS_KEPT:
                del self._kept[next(iter(self._kept))]
        return self._kept[key]

    async def hint(self, connection: AccountConnection, feed: TableFeed, number: int) -> Hinted:
        """Tell the table that a hint was asked for, and only then return the hint."""
        table = feed.table
        if table.rated:
            raise ParlourError(ErrorCode.FORBIDDEN, "hints are given only at unrated tables")
        coach.coach_of(table.game)
        self._hints.charge(connection.name)
        if feed.game is None or (turn := feed.game.open_turn(number)) is None:
            raise ParlourError(ErrorCode.FORBIDDEN, "a hint is for your own turn")
        await connection.request(Say(table=table.id, text=TELLING), TableFound)
        # A thread cannot be stopped, so a page that closes must not give up its place.
        return Hinted(turn=number, hint=await asyncio.shield(self._think(connection.name, turn)))

    async def _think(self, account: str, turn: Turn[Any]) -> coach.Hint:
        async with self._hinting.place(account):
            return await asyncio.to_thread(coach.hint, turn)
