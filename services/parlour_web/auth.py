"""Signing in and out."""

from contextlib import suppress
from typing import Annotated, Final, TypeAlias

import msgspec
import structlog
from aiohttp import web
from yarl import URL

from parlour._protocol import account_name, decode_json
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_web.connections import Connections, Credentials
from parlour_web.throttle import Throttle
from parlour_web.tokens import Tokens

SESSION_SECONDS: Final = 30 * 86_400
TICKET_SECONDS: Final = 3600
FAILURES_BY_NAME: Final = 5
FAILURES_BY_ADDRESS: Final = 60
"""More, since a whole class may share an address."""
FAILURE_SECONDS: Final = 300

_Text: TypeAlias = Annotated[str, msgspec.Meta(max_length=4096)]

log = structlog.get_logger()


class _Claim(msgspec.Struct, frozen=True):
    name: _Text = ""
    password: _Text = ""
    """Or the account's whole URL, as `parlour account add` prints it."""
    ticket: _Text | None = None


_claims: Final = msgspec.json.Decoder(_Claim)


class Auth:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._sessions = Tokens(SESSION_SECONDS)
        self._tickets = Tokens(TICKET_SECONDS)
        self._by_name = Throttle("attempts", FAILURES_BY_NAME, FAILURE_SECONDS)
        self._by_address = Throttle("attempts", FAILURES_BY_ADDRESS, FAILURE_SECONDS)

    def session(self, request: web.Request) -> str:
        return request.cookies.get(_cookie(request), "")

    def who(self, request: web.Request) -> Credentials:
        return self._sessions.holder(self.session(request)) or self._connections.visitor

    async def sign_in(self, request: web.Request) -> web.Response:
        who = await self._identify(request)
        log.info("signed in", player=who.name)
        response = web.json_response({"name": who.name})
        response.set_cookie(
            _cookie(request),
            self._sessions.issue(who),
            max_age=SESSION_SECONDS,
            httponly=True,
            secure=request.secure,
            samesite="Lax",
        )
        return response

    def sign_out(self, request: web.Request) -> web.Response:
        self._sessions.withdraw(self.session(request))
        response = web.json_response({})
        response.del_cookie(_cookie(request))
        return response

    async def issue_ticket(self, request: web.Request) -> web.Response:
        return web.json_response({"ticket": self._tickets.issue(await self._identify(request))})

    async def _identify(self, request: web.Request) -> Credentials:
        """An attempt is charged before it is tried, so many at once get no further than one."""
        self._by_address.charge(request.remote)
        claim = decode_json(await request.read(), _claims)
        if claim.ticket is None:
            who = await self._check(_credentials(claim), request.remote)
        elif (holder := self._tickets.withdraw(claim.ticket)) is not None:
            who = holder
        else:
            raise ParlourError(
                ErrorCode.REFUSED,
                "this link is used or out of date; `parlour web` prints a new one",
            )
        self._by_address.refund(request.remote)
        return who

    async def _check(self, who: Credentials, address: str | None) -> Credentials:
        # By address too, or a stranger could lock someone out by guessing at their name.
        key = address, who.name.casefold()
        self._by_name.charge(key)
        try:
            await self._connections.connection(who)
        except ParlourError as error:
            if error.code == ErrorCode.REFUSED:
                message = "the name or the password is wrong; capitals count in both"
                raise ParlourError(ErrorCode.REFUSED, message) from None
            self._by_name.refund(key)
            raise
        self._by_name.refund(key)
        return who


def _credentials(claim: _Claim) -> Credentials:
    name, password = claim.name, claim.password.strip()
    for typed in (name, password):
        with suppress(ValueError):
            url = URL(typed.strip())
            if url.user and url.password:
                name, password = url.user, url.password
    if not name.strip() or not password:
        raise ParlourError(ErrorCode.REFUSED, "give a name and a password, or an account's URL")
    return Credentials(account_name(name), password)


def _cookie(request: web.Request) -> str:
    """Browsers share cookies between the ports of a host, and so between its halls."""
    port = request.host.rpartition(":")[2]
    return f"parlour-{port}" if port.isascii() and port.isdecimal() else "parlour"
