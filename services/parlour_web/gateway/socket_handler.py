"""One page's WebSocket, from its opening to its end."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from typing import Final

from aiohttp import WSMsgType, web

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import VISITOR
from parlour._protocol.routes import TABLES
from parlour._protocol.wire import decode_json
from parlour._statistics.standings_text import columns, meaning
from parlour.messages import Error, Reply
from parlour.messages.arena import ARENA, StandingsFound
from parlour_web.gateway import protocol
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.coach import Coach
from parlour_web.gateway.form_faults import form_fault
from parlour_web.gateway.tab import Tab
from parlour_web.gateway.table_feed import TableFeed

MAX_OPEN_REQUESTS: Final = 16
MAX_ID: Final = 64


class SocketHandler:
    def __init__(
        self,
        socket: web.WebSocketResponse,
        tab: Tab,
        connection: AccountConnection,
        charge: Callable[[], None],
        turn: Callable[[], AbstractAsyncContextManager[None]],
        coach: Coach,
    ) -> None:
        """`charge` is called for each message, and raises when there have been too many.

        A visitor's requests wait for their `turn`.
        """
        self._turn = turn if connection.name == VISITOR else nullcontext
        self._socket = socket
        self._tab = tab
        self._connection = connection
        self._feed: TableFeed | None = None
        self._charge = charge
        self._coach = coach
        self._requests: set[asyncio.Task[None]] = set()

    async def run(self, table_id: str | None, *, has_cookie: bool) -> None:
        """Serve the page. Raise `ParlourError` if it misbehaves or its table cannot be shown."""
        connection, tab = self._connection, self._tab
        connection.tabs.add(tab)
        writing = None
        try:
            has_ended = has_cookie and connection.name == VISITOR
            tab.send(protocol.Welcome(masthead=connection.masthead, session_ended=has_ended))
            with suppress(ConnectionError):
                await tab.flush()
            if table_id is not None:
                await self._show(table_id[:MAX_ID])
            writing = asyncio.create_task(tab.keep_writing())
            async for message in self._socket:
                if message.type is WSMsgType.TEXT:
                    self._charge()
                    self._carry_out(decode_json(message.data, protocol.ORDERS))
        finally:
            for task in filter(None, (writing, *self._requests)):
                task.cancel()
            connection.release(tab)

    async def _show(self, table_id: str) -> None:
        """Show a table. If the hall refuses, drop what the account's shared feed has queued."""
        try:
            self._feed = await self._connection.show(table_id, self._tab)
        except ParlourError as error:
            self._tab.discard_backlog()
            if error.code != ErrorCode.UNKNOWN_TABLE or self._connection.name == VISITOR:
                raise
            # The page stays connected, since the account may yet be invited.
            self._tab.send(protocol.Problem(code=error.code, message=error.message))

    def _carry_out(self, order: protocol.Order) -> None:
        game = self._feed.game if self._feed else None
        match order:
            case protocol.Ask():
                self._begin(partial(self._answer, order))
            case protocol.AskHint() if self._feed:
                self._begin(partial(self._hint, self._feed, order.turn))
            case protocol.Move() if self._feed:
                self._feed.play(order)
            case protocol.Explain() if game:
                if objection := game.objection_to(order.move):
                    self._tab.send(objection)
            case protocol.Recall() if game:
                if deal := game.past_deal(order.number):
                    self._tab.send(deal)

    def _begin(self, request: Callable[[], Coroutine[None, None, None]]) -> None:
        if len(self._requests) >= MAX_OPEN_REQUESTS:
            raise ParlourError(ErrorCode.TOO_FAST, "too many requests at once")
        task = asyncio.create_task(request())
        self._requests.add(task)
        task.add_done_callback(self._requests.discard)

    async def _hint(self, feed: TableFeed, turn: int) -> None:
        try:
            self._tab.send(await self._coach.hint(self._connection, feed, turn))
        except ParlourError as error:
            self._tab.send(protocol.Hinted(turn=turn, refusal=error.message))

    async def _answer(self, ask: protocol.Ask) -> None:
        try:
            request = decode_json(ask.request, protocol.REQUESTS)
            # Visitors share an account, so one who left a table would leave it for them all.
            if self._connection.name == VISITOR and not isinstance(request, protocol.Query):
                raise ParlourError(ErrorCode.FORBIDDEN, "a visitor only watches; sign in first")
            to = ARENA if isinstance(request, protocol.ArenaQuery) else TABLES
            async with self._turn():
                reply = await self._connection.request(request, Reply, to)
        except ParlourError as error:
            is_bad_field = error.code in (ErrorCode.MALFORMED, ErrorCode.BAD_OPTION)
            fault = form_fault(ask.request) if is_bad_field else None
            reply = Error(code=error.code, message=fault or error.message)
        self._tab.send(answer_with(ask.number, reply))


def answer_with(number: int, reply: Reply) -> protocol.Answer:
    wording = None
    if isinstance(reply, StandingsFound):
        wording = protocol.StandingsWording(columns(reply.standings), meaning(reply.standings))
    return protocol.Answer(number=number, reply=reply, wording=wording)


async def close_with_error(socket: web.WebSocketResponse, tab: Tab, error: ParlourError) -> None:
    tab.send(protocol.Problem(code=error.code, message=error.message))
    with suppress(ConnectionError, TimeoutError):
        await asyncio.wait_for(tab.flush(), 1)
    await socket.close(drain=False)
