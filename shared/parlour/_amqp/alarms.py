"""RabbitMQ's alarms. While it is short of disk or memory, it reads from nobody who publishes."""

from collections.abc import Callable
from typing import Any

from aiormq import spec
from aiormq.abc import AbstractConnection

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError


def watch_alarms(connection: AbstractConnection, tell: Callable[[str | None], None]) -> None:
    """Call `tell` with the broker's reason when it blocks the connection, and later with None.

    aiormq has no callback for this, so its private handlers are replaced. A test guards that.
    """

    async def on_blocked(frame: spec.Connection.Blocked) -> None:
        tell(frame.reason or "short of something")

    async def on_unblocked(_: spec.Connection.Unblocked) -> None:
        tell(None)

    private: Any = connection
    private._Connection__handle_connection_blocked = on_blocked
    private._Connection__handle_connection_unblocked = on_unblocked


def alarm_error(reason: str) -> ParlourError:
    return ParlourError(
        ErrorCode.ALARM,
        f"the hall's RabbitMQ is {reason}, and takes no messages until some is freed",
    )
