"""The one place where a replica's store and bus are made."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from parlour._amqp import Bus, ServiceQueues, tolerate_bad_properties
from parlour._service.settings import Settings, setting
from parlour._service.store import Store


@dataclass(frozen=True)
class Replica:
    """What one process of a service works with."""

    service: str
    id: str
    store: Store
    bus: Bus
    health_file: Path


def wire_replica(service: str, settings: Settings, *, is_public: bool = True) -> Replica:
    """With `is_public`, players may publish to the service's shared queue."""
    tolerate_bad_properties()
    replica = f"{service}.{secrets.token_hex(4)}"
    bus = Bus(settings.broker_url, ServiceQueues(service, replica, is_public=is_public))
    return Replica(service, replica, Store(setting("PARLOUR_REDIS_URL")), bus, settings.health_file)
