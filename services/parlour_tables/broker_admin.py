"""RabbitMQ's management API, which alone can make users."""

import re
import ssl
from base64 import b64decode
from typing import Any
from urllib.parse import quote

import aiohttp
from yarl import URL

from parlour._protocol import (
    BROWSER_INBOX_ARGUMENTS,
    COMMANDS,
    INBOX_ARGUMENTS,
    inbox_queue,
    is_browser,
)


class BrokerAdmin:
    """Its methods raise `aiohttp.ClientError` or `TimeoutError` while the broker is away."""

    def __init__(self, url: str) -> None:
        """As in the broker's URL, `cadata` or `cafile` names a certificate to trust."""
        address = URL(url.strip())
        data, file = address.query.get("cadata"), address.query.get("cafile")
        trust = ssl.create_default_context(cafile=file, cadata=b64decode(data) if data else None)
        self._url = str(address.with_query(None)).rstrip("/")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=trust), timeout=aiohttp.ClientTimeout(10)
        )

    async def close(self) -> None:
        await self._session.close()

    async def user_names(self) -> set[str]:
        async with self._session.get(self._address("users"), raise_for_status=True) as response:
            return {user["name"] for user in await response.json()}

    async def put_inbox(self, name: str) -> None:
        arguments = BROWSER_INBOX_ARGUMENTS if is_browser(name) else INBOX_ARGUMENTS
        await self._put(("queues", "/", inbox_queue(name)), durable=True, arguments=arguments)

    async def put_player(self, name: str, password_hash: str) -> None:
        """A user who may publish commands and read its own inbox, and nothing else."""
        await self.put_inbox(name)
        await self._put(("users", name), password_hash=password_hash, tags="")
        await self._put(
            ("permissions", "/", name),
            configure="^$",
            write=f"^{re.escape(COMMANDS)}$",
            read=f"^{re.escape(inbox_queue(name))}$",
        )

    async def delete_player(self, name: str) -> None:
        for path in (("users", name), ("queues", "/", inbox_queue(name))):
            async with self._session.delete(self._address(*path)) as response:
                if response.status != 404:
                    response.raise_for_status()

    async def _put(self, path: tuple[str, ...], **body: Any) -> None:
        async with self._session.put(self._address(*path), json=body, raise_for_status=True):
            pass

    def _address(self, *path: str) -> URL:
        parts = "/".join(quote(part, safe="") for part in path)
        return URL(f"{self._url}/api/{parts}", encoded=True)
