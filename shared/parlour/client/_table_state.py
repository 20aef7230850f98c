"""A client's copy of one table's state. Each update yields the events for its changes. No I/O."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Final

from parlour.client._events import (
    ChatEvent,
    HostEvent,
    Place,
    PlayerEvent,
    SeatEvent,
    ServerEvent,
    SpectatorEvent,
    State,
    StateEvent,
    StatsEvent,
    TableEvent,
)
from parlour.messages.results import Stats
from parlour.messages.tables import ChatLine, Seat, Table

CHAT_KEPT: Final = 1000


class TableState:
    """The methods are generators: each event is yielded once the state shows its change."""

    def __init__(self, table_id: str, player: str) -> None:
        self.id = table_id
        self.player = player
        self.state: State = "created"
        self.table: Table | None = None
        self.chat: deque[ChatLine] = deque(maxlen=CHAT_KEPT)
        self.stats: dict[str, Stats] = {}

    @property
    def place(self) -> Place | None:
        if self.table is not None:
            if Seat("player", self.player) in self.table.seats:
                return Place(False, self.table.seats.index(Seat("player", self.player)))
            if self.player in self.table.spectators:
                return Place(True, self.table.spectators.index(self.player))
        return None

    @property
    def next_line(self) -> int:
        return self.chat[-1].number + 1 if self.chat else 0

    def see(self, table: Table) -> Iterator[TableEvent]:
        old, old_place = self.table, self.place
        if self.state == "done" or (old is not None and table.version <= old.version):
            return
        self.table = table
        if old is None:
            yield self._become("connected")
        else:
            yield from _differences(old, table)
        if self.place != old_place:
            yield PlayerEvent(old_place, self.place)
        if self.state == "playing" and old is not None and table.game_id != old.game_id:
            yield self._become("waiting")
        yield from self._follow_state()

    def see_engine(self) -> Iterator[TableEvent]:
        if self.state == "connected":
            yield ServerEvent()
            yield self._become("waiting")
            yield from self._follow_state()

    def hear(self, lines: Iterable[ChatLine]) -> Iterator[TableEvent]:
        for line in lines:
            if line.number >= self.next_line:
                self.chat.append(line)
                yield ChatEvent(line)

    def see_stats(self, found: list[Stats]) -> Iterator[TableEvent]:
        old, self.stats = self.stats, self.stats | {each.player: each for each in found}
        for each in found:
            if each != old.get(each.player):
                yield StatsEvent(old.get(each.player), each)

    def finish(self) -> Iterator[TableEvent]:
        """Become `done`. It is apart from `see`, so that the last game's end is reported first."""
        if self.state == "connected":
            yield self._become("waiting")
        yield self._become("done")

    def _follow_state(self) -> Iterator[TableEvent]:
        if self.table and {self.state, self.table.state} == {"waiting", "playing"}:
            yield self._become(self.table.state)

    def _become(self, state: State) -> StateEvent:
        old, self.state = self.state, state
        return StateEvent(old, state)


def _differences(old: Table, new: Table) -> Iterator[TableEvent]:
    for number, (was, seat) in enumerate(zip(old.seats, new.seats, strict=True)):
        if was != seat:
            yield SeatEvent(number, was, seat)
    for number, (gone, come) in enumerate(zip_longest(old.spectators, new.spectators)):
        if gone != come:
            yield SpectatorEvent(number, gone, come)
    if old.host != new.host:
        yield HostEvent(old.host, new.host)
