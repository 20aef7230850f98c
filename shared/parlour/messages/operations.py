"""The messages with which an operator looks after a hall."""

from typing import TypeAlias

import msgspec

from parlour.messages import Id, Reply, Request


class Vitals(msgspec.Struct, frozen=True):
    """How one replica is doing, as of its last heartbeat."""

    service: str
    replica: str
    tables: int = 0
    """The games that it referees."""
    moves_per_second: float = 0.0
    backlog: float = 0.0
    """Seconds that a message waits in its queue."""


class GetStatus(Request, kw_only=True):
    """Ask how the hall is doing."""


class ResumeAccount(Request, kw_only=True):
    """Let an account that was suspended for flooding connect again."""

    name: Id


class StatusFound(Reply, kw_only=True):
    """Every living replica of the services that use Redis."""

    replicas: list[Vitals]


OperationsCommand: TypeAlias = GetStatus | ResumeAccount
OperationsNotice: TypeAlias = StatusFound
