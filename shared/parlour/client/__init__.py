"""Reaching a hall: `Session` for tables and their events, `Client` for bare messages."""

from parlour.client._blocking import BlockingSession, BlockingTable
from parlour.client._connection import Client
from parlour.client._events import (
    ChatEvent,
    ErrorEvent,
    GameEvent,
    HostEvent,
    Place,
    PlayerEvent,
    SeatEvent,
    ServerEvent,
    SpectatorEvent,
    StateEvent,
    StatsEvent,
    TableEvent,
)
from parlour.client._handle import TableHandle
from parlour.client._session import Session

__all__ = [
    "BlockingSession",
    "BlockingTable",
    "ChatEvent",
    "Client",
    "ErrorEvent",
    "GameEvent",
    "HostEvent",
    "Place",
    "PlayerEvent",
    "SeatEvent",
    "ServerEvent",
    "Session",
    "SpectatorEvent",
    "StateEvent",
    "StatsEvent",
    "TableEvent",
    "TableHandle",
]
