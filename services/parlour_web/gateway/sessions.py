"""Sessions, which the table manager stores so that they outlast a restart.

An account's browsers share one user of the broker. A session stores that user's password,
encrypted with a token that only the browser's cookie holds.
"""

import hashlib
import hmac
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote

from cryptography.fernet import Fernet, InvalidToken

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR, account_name, browser_user
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import (
    EndSessions,
    GetSession,
    IssueLink,
    SessionFound,
    StartSession,
    UseLink,
)
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.connections import Connections, Credentials


@dataclass(frozen=True)
class Session:
    name: str
    token: str = field(repr=False)

    @classmethod
    def new(cls, name: str) -> Self:
        return cls(name, Fernet.generate_key().decode())

    @classmethod
    def from_cookie(cls, cookie: str) -> Self | None:
        name, _, token = cookie.rpartition(".")
        try:
            account = name if name == OPERATOR else account_name(unquote(name))
        except ParlourError:
            return None
        return cls(account, f"{token}=") if token.isascii() else None

    @property
    def cookie(self) -> str:
        return f"{quote(self.name, safe='')}.{self.token.rstrip('=')}"

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.token.encode()).hexdigest()

    def seal(self, password: str) -> str:
        return Fernet(self.token).encrypt(password.encode()).decode()


async def start_session(connections: Connections, who: Credentials) -> Session:
    """Sign a browser in. Raise `ParlourError` if the broker refuses the account's password."""
    session = Session.new(who.name)
    # The browsers' password is derived from the account's, so every session has the same one.
    password = hmac.new(who.password.encode(), b"browser", "sha256").hexdigest()
    async with Client(connections.url_of(who)) as client:
        request = StartSession(
            digest=session.digest, password=password, sealed=session.seal(password)
        )
        await client.request(request, Done)
    return session


async def issue_link(operator: AccountConnection, secret: str, name: str) -> Session:
    """Make a sign-in link for the account `name`. `secret` is the operator's password."""
    link = Session.new(name)
    # Every link of an account gives the same password, so a second phone leaves the first one in.
    password = hmac.new(secret.encode(), browser_user(name).encode(), "sha256").hexdigest()
    request = IssueLink(
        name=name, digest=link.digest, password=password, sealed=link.seal(password)
    )
    await operator.request(request, Done)
    return link


async def use_link(connections: Connections, link: Session) -> Session | None:
    """Exchange a sign-in link for a session. Return None if it is used or out of date."""
    if (who := await credentials_of(connections, link, is_link=True)) is None:
        return None
    session, visitor = Session.new(link.name), await connections.connection(connections.visitor)
    request = UseLink(
        name=link.name,
        link=link.digest,
        digest=session.digest,
        password=who.password,
        sealed=session.seal(who.password),
    )
    await visitor.request(request, Done)
    return session


async def credentials_of(
    connections: Connections, session: Session, *, is_link: bool = False
) -> Credentials | None:
    """Return the credentials of the session's browsers, or None if the session has ended."""
    visitor = await connections.connection(connections.visitor)
    try:
        request = GetSession(name=session.name, digest=session.digest, is_link=is_link)
        found = await visitor.request(request, SessionFound)
        password = Fernet(session.token).decrypt(found.sealed).decode()
    except (InvalidToken, ValueError):
        return None
    except ParlourError as error:
        if error.code != ErrorCode.REFUSED:
            raise
        return None
    return Credentials(browser_user(session.name), password, found.is_guest)


async def end_session(connections: Connections, session: Session, *, everywhere: bool) -> None:
    visitor = await connections.connection(connections.visitor)
    request = EndSessions(name=session.name, digest=session.digest, everywhere=everywhere)
    await visitor.request(request, Done)
