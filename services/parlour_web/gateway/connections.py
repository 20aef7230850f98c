"""The broker connections of those who are signed in. The gateway has no rights of its own."""

import asyncio
from dataclasses import dataclass, field
from functools import partial

from yarl import URL

from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.masthead import Masthead


@dataclass(frozen=True)
class Credentials:
    name: str
    password: str = field(repr=False)
    is_guest: bool = False


class Connections:
    def __init__(self, visitor_url: str) -> None:
        self._url = URL(visitor_url)
        self.visitor = Credentials(self._url.user or "", self._url.password or "")
        self._connections: dict[Credentials, AccountConnection] = {}
        self._opening: dict[Credentials, asyncio.Task[AccountConnection]] = {}

    def url_of(self, who: Credentials) -> str:
        return str(self._url.with_user(who.name).with_password(who.password))

    async def connection(self, who: Credentials) -> AccountConnection:
        """Return an account's connection. Raise `ParlourError` if the broker refuses or is away."""
        if who in self._connections:
            self._connections[who].use()
            return self._connections[who]
        if who not in self._opening:
            self._opening[who] = asyncio.create_task(self._open(who))
        return await asyncio.shield(self._opening[who])

    async def refresh(self) -> None:
        """A lost connection is closed with its tabs, which reconnect by themselves."""
        spent = [
            who
            for who, connection in self._connections.items()
            if connection.is_lost or connection.is_idle
        ]
        closing = [self._connections.pop(who).close() for who in spent]
        for connection in self._connections.values():
            connection.refresh()
        await asyncio.gather(*closing)

    async def close(self) -> None:
        await asyncio.gather(*(connection.close() for connection in self._connections.values()))

    async def _open(self, who: Credentials) -> AccountConnection:
        try:
            masthead = Masthead.of(who.name, is_guest=who.is_guest)
            gateway = partial(self.connection, self.visitor)
            connection = AccountConnection(self.url_of(who), masthead, gateway)
            await connection.open()
            self._connections[who] = connection
            return connection
        finally:
            del self._opening[who]
