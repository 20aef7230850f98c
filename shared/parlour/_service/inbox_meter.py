"""Counts what a replica sends to each inbox, so that the table manager knows which to look at.

The broker's limit on an inbox leaves out whatever a client has been sent and not acknowledged.
"""

from typing import Final

from parlour._amqp.bus import Bus
from parlour._protocol.internal_messages import CheckInbox
from parlour._protocol.names import HALL
from parlour._protocol.routes import TABLES, Route, inbox_owner, to_service

CHECK_BYTES: Final = 8 << 20


def meter_inboxes(bus: Bus) -> None:
    sent: dict[str, tuple[int, int]] = {}

    def note(route: Route, size: int) -> None:
        if route.key.startswith("inbox."):
            bodies, total = sent.get(route.key, (0, 0))
            bodies, total = sent[route.key] = bodies + 1, total + size
            if total >= CHECK_BYTES:
                del sent[route.key]
                if (user := inbox_owner(route.key)) != HALL:
                    bus.post(to_service(TABLES), CheckInbox(user=user, body_size=total // bodies))

    bus.on_write = note
