"""The one connection to the broker that all of an account's tabs share."""

import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Final, TypeVar

import structlog

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR, account_of, is_player
from parlour._protocol.routes import TABLES
from parlour._service.logs import fault_location
from parlour.client import Client
from parlour.messages import Error, Message, Reply, Request, tables
from parlour.messages.catalogue import Notice
from parlour.messages.games import MoveRefused, News, YouWereEjected
from parlour_web.gateway.masthead import Masthead
from parlour_web.gateway.tab import Tab
from parlour_web.gateway.table_feed import TableFeed

LINGER_SECONDS: Final = 10.0
"""How long an unused connection or table is kept, so that reloading a page costs nothing."""

ReplyT = TypeVar("ReplyT", bound=Reply)

log = structlog.get_logger()


class AccountConnection:
    """It reads the browsers' inbox, so it never takes a message meant for the account's bot."""

    def __init__(
        self, url: str, masthead: Masthead, gateway: Callable[[], Awaitable["AccountConnection"]]
    ) -> None:
        self.masthead = masthead
        self.gateway = gateway
        """A function that returns the visitors' connection, which is the gateway's own."""
        self.tabs: set[Tab] = set()
        self._client = Client(url, self._hear)
        self.name = account_of(self._client.name)
        self._cleanup = AsyncExitStack()
        self._feeds: dict[str, TableFeed] = {}
        self._last_used = time.monotonic()
        self._holders, self._is_closing = 0, False

    @property
    def is_lost(self) -> bool:
        return not self._client.is_connected

    @property
    def is_idle(self) -> bool:
        return (
            not self.tabs
            and not self._feeds
            and not self._holders
            and time.monotonic() - self._last_used > LINGER_SECONDS
        )

    def use(self) -> None:
        self._last_used = time.monotonic()

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Keep the connection open during the block. If it is lost meanwhile, it connects again."""
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            self.use()
            if self._is_closing:
                await self.close()

    async def open(self) -> None:
        await self._cleanup.enter_async_context(self._client)

    async def close(self) -> None:
        for tab in self.tabs:
            tab.drop()
        self._is_closing = True
        if not self._holders:
            await self._cleanup.aclose()

    def send(self, message: Message, to: str = TABLES) -> None:
        self._client.send(message, to)

    async def request(self, request: Request, reply: type[ReplyT], to: str = TABLES) -> ReplyT:
        async with self.held():
            answer = await self._client.request(request, reply, to=to)
        if isinstance(answer, tables.TableFound):
            self._hear(answer)
        return answer

    async def show(self, table_id: str, tab: Tab) -> TableFeed:
        """Have `tab` follow a table: from the account's seat, or else as a spectator."""
        found = await self.request(tables.GetTable(table=table_id, chat_since=0), tables.TableFound)
        table = found.table
        feed = self._feeds.setdefault(table.id, TableFeed(table, self.name, self.send))
        feed.hear(found)
        feed.admit(tab)
        arrival = tables.FollowTable if is_player(self.name) else tables.WatchTable
        try:
            await self.request(arrival(table=table.id), tables.TableFound)
        except ParlourError as error:
            if error.code not in (ErrorCode.TABLE_DONE, ErrorCode.BOOTED):  # the page says those
                raise
        return feed

    def release(self, tab: Tab) -> None:
        self.use()
        self.tabs.discard(tab)
        for feed in self._feeds.values():
            feed.tabs.discard(tab)

    def refresh(self) -> None:
        """Called every few seconds: drop the tables that no tab shows, and refresh the rest."""
        now = time.monotonic()
        for feed in list(self._feeds.values()):
            table = feed.table
            if feed.tabs:
                feed.last_shown = now
                feed.catch_up()
                # The request has the table's id, so that a refusal can be passed to this feed.
                self.send(tables.GetTable(id=table.id, table=table.id, chat_since=0))
            elif now - feed.last_shown > LINGER_SECONDS:
                del self._feeds[table.id]
                is_host = (
                    table.host == self.name != OPERATOR
                )  # the operator can leave, and stay host
                if table.seat_of(self.name) is None and not is_host:
                    self.send(tables.LeaveTable(table=table.id, id=secrets.token_hex(8)))

    def _hear(self, notice: Notice) -> None:
        feed = None
        match notice:
            case tables.TableFound() | tables.TableChanged():
                feed = self._feeds.get(notice.table.id)
            case tables.Said():
                feed = self._feeds.get(notice.table)
            case Error():
                feed = self._feeds.get(notice.id)
            case News() | MoveRefused() | YouWereEjected():
                feeds = (feed for feed in self._feeds.values() if feed.has_game(notice.game_id))
                feed = next(feeds, None)
        try:
            if feed is not None:
                feed.hear(notice)
        except Exception as error:
            # A fault in one game's view must not cost the other messages of the same body.
            log.error("a table cannot be shown", fault=fault_location(error))
