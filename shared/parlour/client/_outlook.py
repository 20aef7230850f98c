"""What the async handle and the blocking one have in common: all that needs no waiting."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, TypeVar

from parlour.client._events import Place, State, TableEvent
from parlour.client._follower import Follower
from parlour.client._picture import Picture
from parlour.errors import ParlourError
from parlour.messages.games import YourTurn
from parlour.messages.results import Stats
from parlour.messages.tables import ChatLine, Table

BACKLOG: Final = 10_000
"""How many events wait for a loop that reads them. Older ones are dropped."""

EventT = TypeVar("EventT", bound=TableEvent)


class Outlook:
    def __init__(self, picture: Picture, follower: Follower) -> None:
        self.data: Any = None
        """The application's own."""
        self._picture = picture
        self._follower = follower
        self._handlers: dict[type[TableEvent], Callable[[Any], object]] = {}
        self._backlog: deque[TableEvent] = deque(maxlen=BACKLOG)

    @property
    def id(self) -> str:
        return self._picture.id

    @property
    def state(self) -> State:
        return self._picture.state

    @property
    def table(self) -> Table:
        """Its seats, spectators, host and terms."""
        if self._picture.table is None:
            raise ParlourError("not-connected", "connect to the table first")
        return self._picture.table

    @property
    def place(self) -> Place | None:
        """Where this account sits or watches."""
        return self._picture.place

    @property
    def chat(self) -> Sequence[ChatLine]:
        return list(self._picture.chat)

    @property
    def stats(self) -> Mapping[str, Stats]:
        """At this table's game, by the name of a player, a house bot or a spectator."""
        return self._picture.stats

    @property
    def turn(self) -> YourTurn | None:
        """The turn that waits for `play`."""
        return self._follower.turn

    @property
    def events(self) -> Sequence[Any]:
        """Those of the latest game, as seen from this account's place."""
        return self._follower.events

    def on(self, kind: type[EventT], handler: Callable[[EventT], object] | None) -> None:
        """Set the one handler for a kind of event, or remove it. `TableEvent` is every kind."""
        if handler is None:
            self._handlers.pop(kind, None)
        else:
            self._handlers[kind] = handler

    def _handlers_of(self, event: TableEvent) -> list[Callable[[Any], object]]:
        return [self._handlers[it] for it in (type(event), TableEvent) if it in self._handlers]
