"""Who asks for a page: a visitor, a player, or the operator."""

import secrets
import time
from typing import Final

import msgspec
from aiohttp import web
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR, VISITOR
from parlour._protocol.wire import decode_json
from parlour.client import Client
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.auth import TICKET_SECONDS, Auth, cookie_name, uses_https
from parlour_web.gateway.connections import Connections, Credentials
from parlour_web.gateway.throttle import Throttle
from parlour_web.gateway.tickets import Tickets

OPERATOR_SECONDS: Final = 8 * 3600
PAGES_AT_ONCE: Final = 120
PAGE_SECONDS: Final = 60


class _Claim(msgspec.Struct):
    password: str


_claims: Final = msgspec.json.Decoder(_Claim)


class Viewers:
    """The operator's sessions are in memory only, since they hold the password."""

    def __init__(self, auth: Auth, connections: Connections) -> None:
        self._auth, self._connections = auth, connections
        self._tickets = Tickets(TICKET_SECONDS)
        self._sessions: dict[str, tuple[Credentials, float]] = {}
        self._attempts = Throttle("attempts", 5, 300)
        self._pages = Throttle("pages", PAGES_AT_ONCE, PAGE_SECONDS)

    async def anyone(self, request: web.Request) -> AccountConnection:
        who = self._operator(request) or await self._auth.who(request)
        return await self._connections.connection(who)

    async def signed_in(self, request: web.Request) -> AccountConnection:
        connection = await self.anyone(request)
        if connection.name == VISITOR:
            raise web.HTTPSeeOther(URL("/sign-in").with_query(then=request.path_qs))
        self._pages.charge(connection.name)
        return connection

    async def staff(self, request: web.Request) -> AccountConnection:
        """Return the viewer of a page that is for staff. The hall checks each request's rights."""
        if (await self.anyone(request)).name == VISITOR:
            raise ParlourError(
                ErrorCode.FORBIDDEN,
                "this page is for staff; sign in, or get a link from `parlour web --operator`",
            )
        return await self.signed_in(request)

    def client(self, request: web.Request, who: Credentials) -> Client:
        """Return a client for a password that was just typed, and count the attempt."""
        self._attempts.charge((request.remote, who.name))
        return Client(self._connections.url_of(who))

    async def issue_ticket(self, request: web.Request) -> web.Response:
        who = Credentials(OPERATOR, decode_json(await request.read(), _claims).password)
        async with self.client(request, who):
            self._attempts.refund((request.remote, who.name))
            return web.json_response({"ticket": self._tickets.issue(who)})

    def redeem(self, request: web.Request, ticket: str) -> web.Response:
        if (who := self._tickets.redeem(ticket)) is None:
            raise ParlourError(
                ErrorCode.REFUSED,
                "this link is used or out of date; `parlour web --operator` prints a new one",
            )
        now, token = time.monotonic(), secrets.token_urlsafe(24)
        self._sessions = {key: held for key, held in self._sessions.items() if held[1] > now}
        self._sessions[token] = who, now + OPERATOR_SECONDS
        response = _to("/operator")
        response.set_cookie(
            _cookie(request), token, httponly=True, secure=uses_https(request), samesite="Lax"
        )
        return response

    async def sign_out(self, request: web.Request) -> web.Response:
        self._sessions.pop(request.cookies.get(_cookie(request), ""), None)
        return _to("/")

    def _operator(self, request: web.Request) -> Credentials | None:
        who, expiry = self._sessions.get(request.cookies.get(_cookie(request), ""), (None, 0.0))
        return who if time.monotonic() < expiry else None


def _cookie(request: web.Request) -> str:
    return f"{cookie_name(request)}-operator"


def _to(path: str) -> web.Response:
    return web.Response(status=303, headers={"Location": path})
