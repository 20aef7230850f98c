"""What services say to each other. Any of it may be lost: each also looks in Redis."""

from typing import TypeAlias

from parlour.messages import Message
from parlour.messages.games import Sync


class Nudge(Message, kw_only=True):
    """A message that counts only when the hall's own account sent it."""


class Wake(Nudge, kw_only=True):
    """Something is owed to this service."""


class Adopt(Nudge, kw_only=True):
    """A new game has no engine yet."""

    game_id: str


class RelayedSync(Nudge, kw_only=True):
    """A client's `sync`, passed on by the table manager."""

    player: str
    sync: Sync


class Tick(Nudge, kw_only=True):
    """The time, sent by a replica through its own queue."""

    time: float


EngineNudge: TypeAlias = Wake | Adopt | RelayedSync | Tick
