"""Messages between services. Any may be lost, so each service also checks Redis."""

from typing import TypeAlias

from parlour.messages import Message
from parlour.messages.games import Sync


class InternalMessage(Message, kw_only=True):
    """A message that counts only when the hall's own account sent it."""


class Wake(InternalMessage, kw_only=True):
    """Redis holds new work for this service."""


class CheckInbox(InternalMessage, kw_only=True):
    """Much has been sent to an inbox, in bodies of about this size."""

    user: str
    body_size: int


class Adopt(InternalMessage, kw_only=True):
    """A new game has no engine yet."""

    game_id: str


class RelayedSync(InternalMessage, kw_only=True):
    """A client's `sync`, passed on by the table manager."""

    player: str
    sync: Sync


class Tick(InternalMessage, kw_only=True):
    """The time, sent by a replica through its own queue."""

    time: float


EngineMessage: TypeAlias = Wake | Adopt | RelayedSync | Tick
