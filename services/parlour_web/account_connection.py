"""The one connection to the broker that all of an account's tabs share."""

import asyncio
import secrets
import time
from contextlib import AsyncExitStack, suppress
from typing import Final, TypeVar

import structlog
from msgspec.structs import replace

from parlour._protocol import TABLES
from parlour._service import fault_location
from parlour.client import Client
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Message, Reply, Request
from parlour.messages.catalogue import Notice
from parlour.messages.games import MoveRefused, News, YouWereEjected
from parlour.messages.tables import (
    GetTable,
    JoinTable,
    LeaveTable,
    Said,
    Seat,
    TableChanged,
    TableFound,
    WatchTable,
)
from parlour_web.tab import Tab
from parlour_web.table_feed import TableFeed

LINGER_SECONDS: Final = 10.0
"""Seconds for which what no tab uses is kept, so that a reload costs nothing."""
ATTEMPTS: Final = 5
ATTEMPT_SECONDS: Final = 3.0

ReplyT = TypeVar("ReplyT", bound=Reply)

log = structlog.get_logger()


class AccountConnection:
    """An inbox feeds one connection at a time, so it is read only while a tab shows a table.

    Someone who looks at the lobby thus takes no turn from a bot that runs under their name.
    """

    def __init__(self, url: str) -> None:
        self.tabs: set[Tab] = set()
        self._url = url
        self._client = Client(url)
        self.name = self._client.name
        self._cleanup = AsyncExitStack()
        self._is_listening = False
        self._changing = asyncio.Lock()
        self._feeds: dict[str, TableFeed] = {}
        self._last_used = time.monotonic()

    @property
    def is_lost(self) -> bool:
        return not self._client.is_connected and not self._changing.locked()

    @property
    def is_idle(self) -> bool:
        return (
            not self.tabs
            and not self._feeds
            and time.monotonic() - self._last_used > LINGER_SECONDS
        )

    def use(self) -> None:
        self._last_used = time.monotonic()

    async def open(self) -> None:
        await self._cleanup.enter_async_context(self._client)

    async def close(self) -> None:
        for tab in self.tabs:
            tab.drop()
        await self._cleanup.aclose()

    async def request(self, request: Request, reply: type[ReplyT], to: str = TABLES) -> ReplyT:
        """In several attempts, since the connection may be exchanged during one."""
        request = replace(request, id=secrets.token_hex(8))
        attempts_left = ATTEMPTS
        while True:
            self.use()
            attempts_left -= 1
            try:
                answer = await self._client.request(request, reply, to=to, timeout=ATTEMPT_SECONDS)
            except ParlourError as error:
                if error.code != ErrorCode.NO_ANSWER or not attempts_left:
                    raise
            else:
                if isinstance(answer, TableFound):
                    self._hear(answer)
                return answer

    async def show(self, table_id: str, tab: Tab) -> TableFeed:
        """Have `tab` follow a table: from the account's seat, or else as a spectator."""
        table = (await self.request(GetTable(table=table_id), TableFound)).table
        feed = self._feeds.setdefault(table.id, TableFeed(table, self._send))
        feed.admit(tab)
        await self._listen_if_needed()
        is_seated = Seat("player", self.name) in table.seats
        # At a strict table a bot may hold the seat, and joining again would change what it hears.
        if table.state != "done" and not (is_seated and table.strict):
            joining = JoinTable(table=table.id, live=True)
            await self.request(joining if is_seated else WatchTable(table=table.id), TableFound)
        return feed

    def release(self, tab: Tab) -> None:
        self.use()
        self.tabs.discard(tab)
        for feed in self._feeds.values():
            feed.tabs.discard(tab)

    async def refresh(self) -> None:
        """Called every few seconds: drop the tables that no tab shows, and refresh the rest."""
        now = time.monotonic()
        for feed in list(self._feeds.values()):
            table = feed.table
            if feed.tabs:
                feed.last_shown = now
                feed.catch_up()
                if table.state != "done":
                    self._send(GetTable(table=table.id, chat_since=0), TABLES)
            elif now - feed.last_shown > LINGER_SECONDS:
                del self._feeds[table.id]
                if table.seat_of(self.name) is None and table.host != self.name:
                    self._send(LeaveTable(table=table.id, id=secrets.token_hex(8)), TABLES)
        with suppress(ParlourError):
            await self._listen_if_needed()

    async def _listen_if_needed(self) -> None:
        async with self._changing:
            if self._is_listening != bool(self._feeds):
                await self._cleanup.aclose()
                self._is_listening = bool(self._feeds)
                self._client = Client(self._url, self._hear if self._is_listening else None)
                await self.open()

    def _send(self, message: Message, to: str) -> None:
        self._client.send(message, to)

    def _hear(self, notice: Notice) -> None:
        feed = None
        match notice:
            case TableFound() | TableChanged():
                feed = self._feeds.get(notice.table.id)
            case Said():
                feed = self._feeds.get(notice.table)
            case News() | MoveRefused() | YouWereEjected():
                feed = next(
                    (it for it in self._feeds.values() if it.has_game(notice.game_id)), None
                )
        try:
            if feed is not None:
                feed.hear(notice)
        except Exception as error:
            # A fault in one game's view must not cost the other messages of the same body.
            log.error("a table cannot be shown", fault=fault_location(error))
