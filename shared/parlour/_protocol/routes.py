"""The broker's exchanges and queues, and the routes to them."""

from functools import lru_cache
from typing import Final, NamedTuple
from urllib.parse import quote, unquote

COMMANDS: Final = "parlour.commands"
"""The one exchange that players may write to. No inbox is ever bound to it."""
SERVICES: Final = "parlour.services"
DIRECT_REPLY: Final = "amq.rabbitmq.reply-to"
TABLES: Final = "tables"

INBOX_BYTES: Final = 16 << 20
INBOX_ARGUMENTS: Final = {
    "x-single-active-consumer": True,
    "x-max-length": 1000,
    "x-max-length-bytes": INBOX_BYTES,
    "x-message-ttl": 600_000,
}
BROWSER_INBOX_ARGUMENTS: Final = INBOX_ARGUMENTS | {"x-message-ttl": 2000}
"""A page that comes back asks for the present state, so nothing is kept for it."""
SERVICE_QUEUE_ARGUMENTS: Final = {
    "x-max-length": 100_000,
    "x-max-length-bytes": 64 << 20,
    "x-message-ttl": 30_000,
}


class Route(NamedTuple):
    exchange: str
    key: str
    reply_to: str | None = None


def inbox_queue(name: str) -> str:
    """The name is percent-encoded, with `+` for `%`, since AMQP allows few characters in it."""
    return "inbox." + quote(name, safe="").replace("%", "+")


def inbox_owner(queue: str) -> str:
    return unquote(queue.removeprefix("inbox.").replace("+", "%"))


@lru_cache(maxsize=4096)
def to_inbox(name: str) -> Route:
    return Route("", inbox_queue(name))


def to_sender(name: str, reply_to: str | None) -> Route:
    """The route for a reply. `reply_to` must have been checked to be the broker's own."""
    return Route("", reply_to) if reply_to else to_inbox(name)


def to_service(key: str) -> Route:
    """The route to one replica. `key` names that replica, or a service for any of its own."""
    return Route(SERVICES, key)


def to_all_replicas(service: str) -> Route:
    return Route(SERVICES, f"{service}.all")
