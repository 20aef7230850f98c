"""The state of one game, built from its spec and its journal."""

from collections.abc import Iterable
from typing import Any

import msgspec

from parlour._protocol import HALL, house_bot_of
from parlour._referee.journal import Attendee, Entry, GameSpec
from parlour.events import Event
from parlour.game import State
from parlour.record import Ejection, Record
from parlour.registry import find_game
from parlour.verification import replay


class Match:
    def __init__(self, spec: GameSpec, journal: Iterable[Entry] = ()) -> None:
        self.spec = spec
        self.game = find_game(spec.game)
        self.options: Any = self.game.read_options(spec.options)
        self.seating = spec.seating
        self.players = [attendee.name for attendee in spec.seating.seats]
        self.events: list[Event] = []
        self.turn = 0
        """Every move adds an event, so their count numbers the turns without reuse."""
        self.ejections: dict[int, Ejection] = {}
        self.banks = [spec.time.bank] * len(self.players)
        self.last_turns = [0] * len(self.players)
        """The turn that each seat's present player last answered."""
        self._thinking_ms: list[int] = []
        self._substituted = [0] * len(self.players)
        self._assign_seats()
        for entry in journal:
            self.add(msgspec.structs.replace(entry, events=self.game.read_events(entry.events)))
        self.state = self.replayed()

    def replayed(self) -> State:
        state = self.game.start(len(self.players), self.options)
        replay(state, self.events)
        return state

    def add(self, entry: Entry) -> None:
        """Record a step that the state has already made."""
        if entry.thinking_ms is not None:
            seat = entry.events[0].seat
            self._thinking_ms.append(entry.thinking_ms)
            self._substituted[seat] += entry.substituted
            self.last_turns[seat] = self.turn
            if entry.bank is not None:
                self.banks[seat] = entry.bank
        if entry.ejection is not None:
            self.ejections[entry.ejection.seat] = entry.ejection
            self.last_turns[entry.ejection.seat] = 0
        if entry.seating is not None:
            for seat, attendee in enumerate(entry.seating.seats):
                if attendee.away != self.seating.seats[seat].away:
                    self.last_turns[seat] = 0
            self.seating = entry.seating
        if entry.ejection or entry.seating:
            self._assign_seats()
        self.events += entry.events
        self.turn = len(self.events)

    def is_vacated(self, seat: int) -> bool:
        return seat in self.ejections or self.seating.seats[seat].away

    def house_bot(self, seat: int) -> str | None:
        return self._house_bots[seat]

    def mover(self, seat: int) -> str:
        """The account whose moves count for a seat."""
        return self.players[seat] if self._house_bots[seat] is None else HALL

    def _assign_seats(self) -> None:
        self._house_bots = [
            self.game.substitute if self.is_vacated(seat) else house_bot_of(name)
            for seat, name in enumerate(self.players)
        ]
        self.attendees: list[tuple[Attendee, int | None]] = [
            (attendee, seat)
            for seat, attendee in enumerate(self.seating.seats)
            if not attendee.away and house_bot_of(attendee.name) is None
        ]
        """Everyone but the house, each with their seat."""
        self.attendees += ((spectator, None) for spectator in self.seating.spectators)
        self.followers = [each for each in self.attendees if each[0].live]

    def record(self, aborted: str | None) -> Record:
        return Record(
            id=self.spec.id,
            game=self.game.name,
            options=msgspec.to_builtins(self.options),
            players=self.players,
            scores=list(self.state.scores()),
            ejections=list(self.ejections.values()),
            substituted=self._substituted,
            table=self.spec.table,
            started=self.spec.started,
            chosen_deal=self.spec.chosen_deal,
            aborted=aborted,
            thinking_ms=self._thinking_ms,
            events=self.events,
        )
