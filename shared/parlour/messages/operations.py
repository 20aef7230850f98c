"""The messages with which an operator sees how a hall is doing."""

import msgspec

from parlour.messages import Reply, Request


class Vitals(msgspec.Struct, frozen=True):
    """How one replica is doing, as of its last heartbeat."""

    service: str
    replica: str
    tables: int = 0
    """The games that it referees."""
    moves_per_second: float = 0.0
    backlog: float = 0.0
    """Seconds that a message waits in its queue."""
    heaviest: dict[str, float] = {}
    """The five accounts that have lately cost it the most, each with its share of the time."""
    problem: str | None = None
    """Why it cannot use the database."""


class GetStatus(Request, kw_only=True):
    """Ask how the hall is doing."""


class StatusFound(Reply, kw_only=True):
    """Every running replica of the services that use Redis."""

    replicas: list[Vitals]
