"""Who asks for a page, and whether their role may have it."""

import asyncio
from contextlib import suppress
from typing import Final

from aiohttp import web
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour.client import Client
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.auth import Auth
from parlour_web.gateway.connections import Connections, Credentials
from parlour_web.gateway.masthead import Masthead
from parlour_web.gateway.throttle import Throttle

PAGES_AT_ONCE: Final = 120
PAGE_SECONDS: Final = 60
MASTHEAD_SECONDS: Final = 3


class Viewers:
    def __init__(self, auth: Auth, connections: Connections) -> None:
        self._auth, self._connections = auth, connections
        self._attempts = Throttle("attempts", 5, 300)
        self._pages = Throttle("pages", PAGES_AT_ONCE, PAGE_SECONDS)

    async def credentials(self, request: web.Request) -> Credentials:
        return await self._auth.who(request)

    async def anyone(self, request: web.Request) -> AccountConnection:
        return await self._connections.connection(await self.credentials(request))

    async def signed_in(self, request: web.Request) -> AccountConnection:
        """Return a member or the operator. A visitor is sent to sign in, and then comes back."""
        viewer = await self.anyone(request)
        if viewer.masthead.role == "visitor":
            raise web.HTTPSeeOther(sign_in_address(request))
        if viewer.masthead.role == "guest":
            raise ParlourError(ErrorCode.FORBIDDEN, "a guest only joins tables; ask for an account")
        self._pages.charge(viewer.name)
        return viewer

    async def operator(self, request: web.Request) -> AccountConnection:
        viewer = await self.signed_in(request)
        if viewer.masthead.role != "operator":
            raise ParlourError(
                ErrorCode.FORBIDDEN,
                "this page is for the operator, who gets a link from `parlour web --operator`",
            )
        return viewer

    async def masthead(self, request: web.Request) -> Masthead:
        """Return the masthead for a page that must be shown even if the hall is away."""
        with suppress(ParlourError, TimeoutError):
            async with asyncio.timeout(MASTHEAD_SECONDS):
                return (await self.anyone(request)).masthead
        return Masthead()

    def client(self, request: web.Request, who: Credentials) -> Client:
        """Return a client for a password that was just typed, and count the attempt."""
        self._attempts.charge((request.remote, who.name))
        return Client(self._connections.url_of(who))


def sign_in_address(request: web.Request) -> URL:
    return URL("/sign-in").with_query(then=request.path_qs)
