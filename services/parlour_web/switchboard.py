"""The lines of all accounts. The gateway has no rights but those that people bring to it."""

import asyncio
from dataclasses import dataclass, field

from yarl import URL

from parlour_web.line import Line


@dataclass(frozen=True)
class Credentials:
    name: str
    password: str = field(repr=False)


class Switchboard:
    def __init__(self, visitor_url: str) -> None:
        self._url = URL(visitor_url)
        self.visitor = Credentials(self._url.user or "", self._url.password or "")
        self._lines: dict[Credentials, Line] = {}
        self._opening: dict[Credentials, asyncio.Task[Line]] = {}

    @property
    def lines(self) -> list[Line]:
        return list(self._lines.values())

    async def line(self, who: Credentials) -> Line:
        """The broker checks the password. Raises `ParlourError` if it refuses or is away."""
        if who in self._lines:
            self._lines[who].use()
            return self._lines[who]
        if who not in self._opening:
            self._opening[who] = asyncio.create_task(self._open(who))
        return await asyncio.shield(self._opening[who])

    async def tend(self) -> None:
        """A line that is lost is closed with its tabs, which come back by themselves."""
        spent = [who for who, line in self._lines.items() if line.is_lost or line.is_idle]
        closing = [self._lines.pop(who).close() for who in spent]
        await asyncio.gather(*closing, *(line.tend() for line in self._lines.values()))

    async def close(self) -> None:
        await asyncio.gather(*(line.close() for line in self._lines.values()))

    async def _open(self, who: Credentials) -> Line:
        try:
            line = Line(str(self._url.with_user(who.name).with_password(who.password)))
            await line.open()
            self._lines[who] = line
            return line
        finally:
            del self._opening[who]
