"""The gateway's routes, with their limits and origin checks."""

import asyncio
import gzip
import zlib
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Final

import msgspec
from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from parlour import ErrorCode, ParlourError, Record, game_names
from parlour._protocol.names import VISITOR
from parlour._service.fair_pool import FairPool
from parlour._service.usage import Usage
from parlour.messages.submissions import RUNNER, GetLog, LogFound
from parlour.messages.tables import GetRecord, GetSheet, RecordFound, SheetFound
from parlour_web.assets import game_assets, static_assets
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.auth import Auth
from parlour_web.gateway.coach import Coach
from parlour_web.gateway.connections import Connections
from parlour_web.gateway.masthead import Masthead
from parlour_web.gateway.proxies import Network, as_forwarded
from parlour_web.gateway.sessions import Session
from parlour_web.gateway.socket_handler import SocketHandler, close_with_error
from parlour_web.gateway.tab import Tab
from parlour_web.gateway.throttle import Throttle
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.account_pages import AccountPages
from parlour_web.pages.catalogue import catalogue
from parlour_web.pages.form_pages import refusal_page, status_of, wants_page
from parlour_web.pages.forms import Forms
from parlour_web.pages.html import Page, media_type, served_page
from parlour_web.pages.qr_code import qr_code
from parlour_web.pages.replay import replay_page
from parlour_web.pages.sheet_file import sheet_csv
from parlour_web.pages.staff_pages import StaffPages
from parlour_web.pages.student_pages import StudentPages
from parlour_web.pages.tournaments import tournament_of
from parlour_web.release import release_files, source_distribution

MAX_MESSAGE_BYTES: Final = 16 << 10
MAX_TABS: Final = 2000
MAX_TABS_BY_ADDRESS: Final = 300
MESSAGES_AT_ONCE: Final = 600
MESSAGE_SECONDS: Final = 4
"""Each address may send `MESSAGES_AT_ONCE` messages in this time."""
RECORDS_AT_ONCE: Final = 30
RECORD_SECONDS: Final = 60
REQUESTS_AT_ONCE: Final = 4
"""The limit for all visitors together. They share one account, so the hall cannot pace them."""
LOG_SECONDS: Final = 3.0
"""The longest that a replay waits for its log, in case the runner is away."""
HEARTBEAT_SECONDS: Final = 30.0
SESSION_CHECK_SECONDS: Final = 3.0
"""How often the hall is asked whether the session of an open page has ended."""

_PAGES: Final = (
    "/{_:((tables|sheets|players|rules)/[^/]+/?|(leaders|tournaments)(/[^/]+)?/?|sign-in/?)?}"
)
_HEADERS: Final = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class Gateway:
    def __init__(self, connections: Connections, proxies: Sequence[Network] = ()) -> None:
        self._proxies = proxies
        self._connections = connections
        self._auth = Auth(connections)
        self._viewers = Viewers(self._auth, connections)
        self._assets = static_assets() | static_assets("hall/")
        for name in game_names():
            self._assets |= game_assets(name)
        self._static = self._assets | static_assets("forms/")
        self._release = source_distribution(release_files()) if release_files() else None
        release = self._release and self._release.address
        offered = {"games": catalogue(), "release": release, "masthead": Masthead()}
        offers = gzip.compress(msgspec.json.encode(offered))
        self._page = served_page("Parlour", "parlour_web/hall/main.js", self._assets, offers)
        self._sessions_of_tabs: dict[Tab, Session | None] = {}
        self._tabs_by_address: Counter[str | None] = Counter()
        self._messages = Throttle("messages", MESSAGES_AT_ONCE, MESSAGE_SECONDS)
        self._records = Throttle("replays", RECORDS_AT_ONCE, RECORD_SECONDS)
        self.usage = Usage()
        self._long_work = FairPool(self.usage, 1)
        self._requests = FairPool(self.usage, REQUESTS_AT_ONCE)
        self._coach = Coach(self.usage)

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard], client_max_size=MAX_MESSAGE_BYTES)
        forms = Forms(self._viewers)
        for pages in (StudentPages, StaffPages, AccountPages):
            application.add_routes(pages(self._viewers).routes(forms))
        application.on_response_prepare.append(_add_headers)
        application.add_routes(
            [
                web.get("/static/{name:.+}", self._asset),
                web.get("/socket", self._socket),
                web.post("/session", self._auth.sign_in),
                web.post("/session/link", self._auth.sign_in_by_link),
                web.post("/session/guest", self._auth.sign_in_as_guest),
                web.post("/qr", self._qr_code),
                web.get(r"/sheets/{id:\w{1,64}}.csv", self._sheet_file),
                web.delete("/session", self._sign_out),
                web.post("/sign-out", self._sign_out),
                web.post("/tickets", self._auth.issue_ticket),
                web.get(r"/games/{id:[\w-]{1,64}}{extension:(\.html)?}", self._replay),
                web.get(r"/games/{id:[\w-]{1,64}}.jsonl", self._record_file),
                web.get("/parlour-{version}.tar.gz", self._download),
                web.get(_PAGES, self._hall),
            ]
        )
        return application

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        request = as_forwarded(request, self._proxies)
        try:
            if not _is_own_origin(request):
                raise ParlourError(ErrorCode.FORBIDDEN, "only the hall's own pages may ask that")
            return await handler(request)
        except web.HTTPNotFound:
            return await self._refusal(request, 404, "there is no such page")
        except ParlourError as error:
            return await self._refusal(request, status_of(error), error.message)

    async def _refusal(self, request: web.Request, status: int, message: str) -> web.Response:
        """Return an error page to a person who followed a link, and plain text to a script."""
        if not wants_page(request):
            return web.Response(text=message, status=status)
        return refusal_page(request, await self._viewers.masthead(request), status, message)

    async def _hall(self, _: web.Request) -> web.Response:
        return _html(self._page)

    async def _asset(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if (contents := self._static.get(name)) is None:
            raise web.HTTPNotFound
        tag = {"ETag": f'"{zlib.crc32(contents):x}"'}
        if request.headers.get("If-None-Match") == tag["ETag"]:
            return web.Response(status=304, headers=tag)
        return web.Response(body=contents, content_type=media_type(name), headers=tag)

    async def _download(self, request: web.Request) -> web.Response:
        if self._release is None:
            message = "this hall offers no release, since git cannot say which files were committed"
            return await self._refusal(request, 404, message)
        if request.path != self._release.address:
            raise web.HTTPNotFound
        return web.Response(body=self._release.contents, content_type="application/gzip")

    async def _sign_out(self, request: web.Request) -> web.Response:
        self._messages.charge(request.remote)
        ended, response = self._auth.session(request), await self._auth.sign_out(request)
        for tab, session in self._sessions_of_tabs.items():
            if session and session == ended:
                tab.drop()
        return response

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        address, transport = request.remote, request.transport
        if transport is None or "Origin" not in request.headers:
            raise ParlourError(ErrorCode.FORBIDDEN, "only the hall's own pages may connect")
        if (
            len(self._sessions_of_tabs) >= MAX_TABS
            or self._tabs_by_address[address] >= MAX_TABS_BY_ADDRESS
        ):
            raise ParlourError(ErrorCode.TOO_FAST, "too many pages are open")
        socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_SECONDS, max_msg_size=MAX_MESSAGE_BYTES, compress=False
        )
        tab = Tab(partial(socket.send_frame, opcode=WSMsgType.TEXT), transport.abort)
        session = self._sessions_of_tabs[tab] = self._auth.session(request)
        self._tabs_by_address[address] += 1
        checking = None
        try:
            await socket.prepare(request)
            self._messages.charge(address)
            connection = await self._connections.connection(await self._auth.who(request))
            turn = partial(self._requests.place, _payer(request, connection))
            charge = partial(self._messages.charge, address)
            visit = SocketHandler(socket, tab, connection, charge, turn, self._coach)
            if session is not None and connection.name != VISITOR:
                checking = asyncio.create_task(self._drop_when_ended(session, tab))
            await visit.run(request.query.get("table"), has_cookie=session is not None)
        except ParlourError as error:
            await close_with_error(socket, tab, error)
        finally:
            if checking is not None:
                checking.cancel()
            del self._sessions_of_tabs[tab]
            self._tabs_by_address -= Counter([address])
        return socket

    async def _drop_when_ended(self, session: Session, tab: Tab) -> None:
        """A session may expire, give way to a newer one, or be ended through another gateway."""
        while True:
            await asyncio.sleep(SESSION_CHECK_SECONDS)
            with suppress(ParlourError):  # while the hall is away, nobody is signed out
                if await self._auth.credentials_of(session) is None:
                    tab.drop()

    async def _replay(self, request: web.Request) -> web.Response:
        async with self._record(request) as (record, connection):
            name, in_hall = connection.name, not request.match_info["extension"]
            owner = request.query.get("student", name)
            asked = request.query.get("review")
            review = None if asked is None else await self._coach.review(name, record, asked)
            seat = record.players.index(name) if name in record.players else None
            page = await asyncio.to_thread(
                replay_page,
                record,
                review.seat if review else seat,
                masthead=connection.masthead if in_hall else None,
                tournament=await tournament_of(connection, record),
                log=await _log_of(connection, record, owner) if in_hall else None,
                review=review,
            )
            return _html(page)

    async def _record_file(self, request: web.Request) -> web.Response:
        async with self._record(request) as (record, _):
            return web.Response(body=record.to_json() + b"\n", content_type="application/jsonl")

    async def _sheet_file(self, request: web.Request) -> web.Response:
        self._records.charge(request.remote)
        table, connection = request.match_info["id"], await self._viewers.anyone(request)
        sheet = await connection.request(GetSheet(table=table), SheetFound)
        saved_as = {"Content-Disposition": f'attachment; filename="{sheet.game}-{table}.csv"'}
        return web.Response(body=sheet_csv(sheet), content_type="text/csv", headers=saved_as)

    async def _qr_code(self, request: web.Request) -> web.Response:
        """The link comes in the body, since it may hold a secret and addresses get logged."""
        self._records.charge(request.remote)
        return web.json_response((await asyncio.to_thread(qr_code, await request.read()))._asdict())

    @asynccontextmanager
    async def _record(
        self, request: web.Request
    ) -> AsyncIterator[tuple[Record, AccountConnection]]:
        """Fetch a record in the asker's turn, so that requests take no memory while they wait."""
        self._records.charge(request.remote)
        connection = await self._viewers.anyone(request)
        async with self._long_work.place(_payer(request, connection)):
            if request.transport is None:
                raise web.HTTPRequestTimeout
            asked = GetRecord(game_id=request.match_info["id"])
            yield (await connection.request(asked, RecordFound)).record, connection


def _payer(request: web.Request, connection: AccountConnection) -> str:
    return f"visitor at {request.remote}" if connection.name == VISITOR else connection.name


async def _log_of(connection: AccountConnection, record: Record, owner: str) -> str | None:
    """Return what the owner's bot printed. Only games that are at no table have logs."""
    if record.table is None:
        with suppress(ParlourError, TimeoutError):
            async with asyncio.timeout(LOG_SECONDS):
                asked = GetLog(game_id=record.id, owner=owner)
                return (await connection.request(asked, LogFound, RUNNER)).text
    return None


def _html(page: Page) -> web.Response:
    policy = {"Content-Security-Policy": f"{page.policy}; frame-ancestors 'none'"}
    return web.Response(text=page.html, content_type="text/html", headers=policy)


def _is_own_origin(request: web.Request) -> bool:
    """A browser names the origin of every WebSocket, and of every request that changes anything."""
    own = (f"{scheme}://{request.host}".lower() for scheme in ("https", request.scheme))
    return "Origin" not in request.headers or request.headers["Origin"].lower() in own


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
