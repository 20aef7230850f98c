"""RabbitMQ's management API, which alone can make users."""

import re
import ssl
from base64 import b64decode
from typing import Any, Final
from urllib.parse import quote

import aiohttp
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR, is_browser
from parlour._protocol.routes import BROWSER_INBOX_ARGUMENTS, COMMANDS, INBOX_ARGUMENTS, inbox_queue

USER_LIMITS: Final = {"max-connections": 250, "max-channels": 500}
OLD_PASSWORD: Final = "the password with which you connected no longer works"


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

    async def require_one_node(self) -> None:
        """Refuse a cluster. A service can tell a real reply address only for its own node."""
        if (nodes := len(await self._get(self._address("nodes")))) > 1:
            raise ParlourError(
                ErrorCode.BAD_SETTING,
                f"RabbitMQ is a cluster of {nodes} nodes, where a player on one node would get no "
                "answer from a service on another; give the hall a RabbitMQ with a single node",
            )

    async def user_names(self) -> set[str]:
        """Return the users that are fully set up, which ends with giving them their limits."""
        limited = await self._get(self._address("user-limits"))
        return {entry["user"] for entry in limited if entry["value"].keys() >= USER_LIMITS.keys()}

    async def unacknowledged(self, name: str) -> int:
        """Return how many bodies a user has been sent from its inbox and has not acknowledged."""
        address = self._address("queues", "/", inbox_queue(name))
        queue = await self._get(
            address.with_query(disable_stats="true", enable_queue_totals="true")
        )
        return int(queue.get("messages_unacknowledged", 0))

    async def disconnect(self, name: str, reason: str) -> None:
        address, headers = self._address("connections", "username", name), {"X-Reason": reason}
        await self._delete(address, headers)

    async def password_hashes(self) -> dict[str, str]:
        users = await self._get(self._address("users"))
        return {user["name"]: user["password_hash"] for user in users}

    async def put_inbox(self, name: str) -> None:
        arguments = BROWSER_INBOX_ARGUMENTS if is_browser(name) else INBOX_ARGUMENTS
        await self._put(("queues", "/", inbox_queue(name)), durable=True, arguments=arguments)

    async def put_player(self, name: str, password_hash: str) -> None:
        """Create or update a user who may only publish commands and read its own inbox."""
        await self.put_inbox(name)
        await self._put(("users", name), password_hash=password_hash, tags="")
        await self._put(
            ("permissions", "/", name),
            configure="^$",
            write=f"^{re.escape(COMMANDS)}$",
            read=f"^{re.escape(inbox_queue(name))}$",
        )
        if name != OPERATOR:
            for limit, value in USER_LIMITS.items():
                await self._put(("user-limits", name, limit), value=value)

    async def delete_player(self, name: str) -> None:
        for path in (("users", name), ("queues", "/", inbox_queue(name))):
            await self._delete(self._address(*path))

    async def _delete(self, address: URL, headers: dict[str, str] | None = None) -> None:
        async with self._session.delete(address, headers=headers) as response:
            if response.status != 404:
                response.raise_for_status()

    async def _get(self, address: URL) -> Any:
        async with self._session.get(address, raise_for_status=True) as response:
            return await response.json()

    async def _put(self, path: tuple[str, ...], **body: Any) -> None:
        async with self._session.put(self._address(*path), json=body, raise_for_status=True):
            pass

    def _address(self, *path: str) -> URL:
        parts = "/".join(quote(part, safe="") for part in path)
        return URL(f"{self._url}/api/{parts}", encoded=True)
