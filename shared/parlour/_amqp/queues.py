"""The queues that a connection reads. They are set up again each time that it connects."""

from typing import Any

from aio_pika.abc import AbstractChannel

from parlour._amqp.direct_reply import brokers_node, node_of
from parlour._protocol import routes
from parlour._protocol.routes import COMMANDS, DIRECT_REPLY, SERVICE_QUEUE_ARGUMENTS, SERVICES


class ClientQueues:
    """Replies to requests and, with `inbox`, the account's inbox. A client declares nothing."""

    def __init__(self, *, inbox: bool) -> None:
        self._inbox = inbox

    async def prepare(self, channel: AbstractChannel, user: str) -> list[str]:
        return [DIRECT_REPLY, *([routes.inbox_queue(user)] if self._inbox else [])]

    def may_reply_to(self, key: str) -> bool:
        return False


class ServiceQueues:
    """The queue that a service's replicas share, and one for this replica alone.

    If `is_public`, players may publish to the shared one, with the service's name as the key.
    """

    def __init__(self, service: str, replica: str, *, is_public: bool) -> None:
        self._service = service
        self._replica = replica
        self._is_public = is_public
        self._node: bytes | None = None

    async def prepare(self, channel: AbstractChannel, user: str) -> list[str]:
        commands = await channel.declare_exchange(COMMANDS, durable=True)
        services = await channel.declare_exchange(SERVICES, durable=True)
        limits: dict[str, Any] = SERVICE_QUEUE_ARGUMENTS
        shared = await channel.declare_queue(
            f"parlour.{self._service}", durable=True, arguments=limits
        )
        await shared.bind(services, self._service)
        if self._is_public:
            await shared.bind(commands, self._service)
        own = await channel.declare_queue(exclusive=True, arguments=limits)
        self._node = await brokers_node(channel, own)
        await own.bind(commands, self._replica)
        await own.bind(services, self._replica)
        await own.bind(services, routes.to_all_replicas(self._service).key)
        return [own.name, shared.name]

    def may_reply_to(self, key: str) -> bool:
        return bool(self._node) and node_of(key) == self._node


class BroadcastQueue:
    """A queue for this connection alone, which gets a copy of every command with a routing key."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._node: bytes | None = None

    async def prepare(self, channel: AbstractChannel, user: str) -> list[str]:
        limits: dict[str, Any] = SERVICE_QUEUE_ARGUMENTS
        own = await channel.declare_queue(exclusive=True, arguments=limits)
        self._node = await brokers_node(channel, own)
        await channel.declare_exchange(SERVICES, durable=True)
        await own.bind(await channel.declare_exchange(COMMANDS, durable=True), self._key)
        return [own.name]

    def may_reply_to(self, key: str) -> bool:
        return bool(self._node) and node_of(key) == self._node
