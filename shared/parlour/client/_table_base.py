"""What the async table handle and the blocking one share: everything that does not wait."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, TypeVar

from parlour.client._events import Place, State, TableEvent
from parlour.client._follower import Follower
from parlour.client._table_state import TableState
from parlour.errors import ErrorCode, ParlourError
from parlour.messages.games import YourTurn
from parlour.messages.results import Stats
from parlour.messages.tables import ChatLine, Table

MAX_UNREAD_EVENTS: Final = 10_000
"""How many events wait for a loop that reads them. Older ones are dropped."""

EventT = TypeVar("EventT", bound=TableEvent)


class TableBase:
    def __init__(self, state: TableState, follower: Follower) -> None:
        self.data: Any = None
        """Free for the application to use."""
        self._state = state
        self._follower = follower
        self._handlers: dict[type[TableEvent], Callable[[Any], object]] = {}
        self._backlog: deque[TableEvent] = deque(maxlen=MAX_UNREAD_EVENTS)

    @property
    def id(self) -> str:
        return self._state.id

    @property
    def state(self) -> State:
        return self._state.state

    @property
    def table(self) -> Table:
        """Its seats, spectators, host and terms."""
        if self._state.table is None:
            raise ParlourError(ErrorCode.NOT_CONNECTED, "connect to the table first")
        return self._state.table

    @property
    def place(self) -> Place | None:
        """Where this account sits or watches."""
        return self._state.place

    @property
    def chat(self) -> Sequence[ChatLine]:
        return list(self._state.chat)

    @property
    def stats(self) -> Mapping[str, Stats]:
        """The statistics at this table's game of each player, house bot and spectator, by name."""
        return self._state.stats

    @property
    def turn(self) -> YourTurn | None:
        """The turn that waits for `play`."""
        return self._follower.turn

    @property
    def events(self) -> Sequence[Any]:
        """The events of the latest game, as seen from this account's place."""
        return self._follower.events

    def on(self, kind: type[EventT], handler: Callable[[EventT], object] | None) -> None:
        """Set the one handler for a kind of event, or remove it. `TableEvent` is every kind."""
        if handler is None:
            self._handlers.pop(kind, None)
        else:
            self._handlers[kind] = handler

    def _handlers_of(self, event: TableEvent) -> list[Callable[[Any], object]]:
        kinds = type(event), TableEvent
        return [self._handlers[kind] for kind in kinds if kind in self._handlers]
