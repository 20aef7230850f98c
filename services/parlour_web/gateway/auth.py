"""Signing in and out."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Final, TypeAlias, TypeVar

import msgspec
import structlog
from aiohttp import web
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR, account_name
from parlour._protocol.wire import decode_json
from parlour.client import Client
from parlour.messages import Id
from parlour.messages.accounts import GetSpelling, SpellingFound
from parlour_web.gateway.connections import Connections, Credentials
from parlour_web.gateway.guests import add_guest
from parlour_web.gateway.operator_sessions import OPERATOR_SECONDS, OperatorSessions
from parlour_web.gateway.sessions import (
    Session,
    credentials_of,
    end_session,
    start_session,
    use_link,
)
from parlour_web.gateway.throttle import Throttle
from parlour_web.gateway.tickets import Tickets

SESSION_SECONDS: Final = 30 * 86_400
TICKET_SECONDS: Final = 3600
GUEST_KEY_LENGTH: Final = 32
"""hall/inviting.js makes keys of this length."""
FAILURES_BY_NAME: Final = 5
FAILURES_BY_ADDRESS: Final = 60
"""An address may fail more often than a name, since a whole class may share one."""
FAILURE_SECONDS: Final = 300

T = TypeVar("T")
_Text: TypeAlias = Annotated[str, msgspec.Meta(max_length=4096)]

log = structlog.get_logger()


class _Claim(msgspec.Struct, frozen=True):
    name: _Text = ""
    password: _Text = ""
    """This may also be the account's whole URL, as `parlour account add` prints it."""
    ticket: _Text | None = None


class _Link(msgspec.Struct, frozen=True):
    link: _Text


class _Guest(msgspec.Struct, frozen=True):
    name: _Text
    table: Id
    key: _Text


_claims: Final = msgspec.json.Decoder(_Claim)
_links: Final = msgspec.json.Decoder(_Link)
_guests: Final = msgspec.json.Decoder(_Guest)


class Auth:
    """A browser has one cookie, and so one session, whoever signs in and in whichever way."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._tickets = Tickets(TICKET_SECONDS)
        self._operators = OperatorSessions()
        self._by_name = Throttle("attempts", FAILURES_BY_NAME, FAILURE_SECONDS)
        self._by_address = Throttle("attempts", FAILURES_BY_ADDRESS, FAILURE_SECONDS)

    def session(self, request: web.Request) -> Session | None:
        """Return the session that the cookie names. It may have ended."""
        return Session.from_cookie(request.cookies.get(cookie_name(request), ""))

    async def credentials_of(self, session: Session) -> Credentials | None:
        """Return None if the session has ended."""
        if session.name == OPERATOR:
            return self._operators.credentials_of(session)
        return await credentials_of(self._connections, session)

    async def who(self, request: web.Request) -> Credentials:
        session = self.session(request)
        found = await self.credentials_of(session) if session else None
        return found or self._connections.visitor

    async def sign_in(self, request: web.Request) -> web.Response:
        return await self._signed_in(request, await self._identify(request, self._start_session))

    async def sign_in_by_link(self, request: web.Request) -> web.Response:
        self._by_address.charge(request.remote)
        link = Session.from_cookie(decode_json(await request.read(), _links).link)
        if link is None or (session := await use_link(self._connections, link)) is None:
            raise ParlourError(
                ErrorCode.REFUSED, "this link is used or out of date; ask its sender for another"
            )
        self._by_address.refund(request.remote)
        return await self._signed_in(request, session)

    async def sign_in_as_guest(self, request: web.Request) -> web.Response:
        """This counts against the address even if it succeeds, since it makes an account."""
        self._by_address.charge(request.remote)
        guest = decode_json(await request.read(), _guests)
        if len(guest.key) != GUEST_KEY_LENGTH:
            raise ParlourError(
                ErrorCode.REFUSED, "this link is cut short; ask the host for it again"
            )
        who = await add_guest(self._connections, guest.name, guest.table, guest.key)
        return await self._signed_in(request, await start_session(self._connections, who))

    async def _start_session(self, who: Credentials) -> Session:
        if who.name == OPERATOR:  # only a ticket has that name, and its password was checked
            return self._operators.start(who)
        return await start_session(self._connections, who)

    async def _end_session(self, request: web.Request, *, everywhere: bool = False) -> None:
        if (session := self.session(request)) and session.name == OPERATOR:
            self._operators.end(session, everywhere=everywhere)
        elif session:
            await end_session(self._connections, session, everywhere=everywhere)

    async def _signed_in(self, request: web.Request, session: Session) -> web.Response:
        await self._end_session(request)
        log.info("signed in", player=session.name)
        response = web.json_response({"name": session.name})
        response.set_cookie(
            cookie_name(request),
            session.cookie,
            max_age=OPERATOR_SECONDS if session.name == OPERATOR else SESSION_SECONDS,
            httponly=True,
            secure=uses_https(request),
            samesite="Lax",
        )
        return response

    async def sign_out(self, request: web.Request) -> web.Response:
        """A form is sent on to the lobby, and a script goes where it likes."""
        await self._end_session(request, everywhere="everywhere" in request.query)
        to_lobby = web.Response(status=303, headers={"Location": "/"})
        response = to_lobby if request.method == "POST" else web.json_response({})
        response.del_cookie(cookie_name(request))
        return response

    async def issue_ticket(self, request: web.Request) -> web.Response:
        async def issue(who: Credentials) -> str:
            async with Client(self._connections.url_of(who)):
                return self._tickets.issue(who)

        return web.json_response(
            {"ticket": await self._identify(request, issue, takes_operator=True)}
        )

    async def _identify(
        self,
        request: web.Request,
        connect: Callable[[Credentials], Awaitable[T]],
        *,
        takes_operator: bool = False,
    ) -> T:
        """Check a password or ticket. An attempt counts at once, so parallel guesses do too."""
        self._by_address.charge(request.remote)
        claim = decode_json(await request.read(), _claims)
        if claim.ticket is not None:
            who = self._tickets.redeem(claim.ticket)
        elif takes_operator and claim.name == OPERATOR:
            who = Credentials(OPERATOR, claim.password)
        else:
            who = _credentials(claim)
        if who is None:
            raise ParlourError(
                ErrorCode.REFUSED,
                "this link is used or out of date; `parlour web` prints a new one",
            )
        # By address too, or a stranger could lock someone out by guessing at their name.
        key = request.remote, who.name.casefold()
        self._by_name.charge(key)
        try:
            visitor = await self._connections.connection(self._connections.visitor)
            spelled = await visitor.request(GetSpelling(name=who.name), SpellingFound)
            result = await connect(Credentials(spelled.name, who.password))
        except ParlourError as error:
            if error.code == ErrorCode.REFUSED:
                message = "the name or the password is wrong; capitals count in the password"
                raise ParlourError(ErrorCode.REFUSED, message) from None
            self._by_name.refund(key)
            raise
        self._by_name.refund(key)
        self._by_address.refund(request.remote)
        return result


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


def uses_https(request: web.Request) -> bool:
    """The Origin header shows HTTPS even behind a proxy that the gateway does not know of."""
    return request.secure or request.headers.get("Origin", "").startswith("https://")


def cookie_name(request: web.Request) -> str:
    """Browsers share cookies between the ports of a host, and so between its halls."""
    port = request.host.rpartition(":")[2]
    return f"parlour-{port}" if port.isascii() and port.isdecimal() else "parlour"
