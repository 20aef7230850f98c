"""The one place where a replica's store and bus are made."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from parlour._amqp.bus import Bus
from parlour._amqp.queues import ServiceQueues
from parlour._protocol.routes import TABLES
from parlour._service.inbox_meter import meter_inboxes
from parlour._service.settings import Settings, setting
from parlour._store.store import Store


@dataclass(frozen=True)
class Replica:
    """What one process of a service works with."""

    service: str
    id: str
    store: Store
    bus: Bus
    health_file: Path


def wire_replica(service: str, settings: Settings, *, is_public: bool = True) -> Replica:
    """Build a replica. If `is_public`, players may publish to the service's shared queue."""
    replica = f"{service}.{secrets.token_hex(4)}"
    bus = Bus(settings.broker_url, ServiceQueues(service, replica, is_public=is_public))
    meter_inboxes(bus)
    database_url = os.environ.get("PARLOUR_DATABASE_URL", "")
    store = Store(setting("PARLOUR_REDIS_URL"), database_url, owns_database=service == TABLES)
    return Replica(service, replica, store, bus, settings.health_file)
