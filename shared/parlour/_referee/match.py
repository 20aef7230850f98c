"""The state of one game, built from its spec and its journal."""

from collections.abc import Iterable
from typing import Any

import msgspec

from parlour._house.bots import default_bot, house_bots
from parlour._protocol.names import HALL, OPERATOR, house_bot_of, is_player
from parlour._referee.journal import Attendee, Entry, GameSpec
from parlour._referee.misses import MissCounter
from parlour.events import Event
from parlour.game import State
from parlour.record import Absence, Ejection, Record
from parlour.registry import find_game
from parlour.verification import replay


class Match:
    def __init__(self, spec: GameSpec, journal: Iterable[Entry] = ()) -> None:
        self.spec = spec
        self.game = find_game(spec.game)
        self.options: Any = self.game.read_options(spec.options)
        self.seating = spec.seating
        self.players = [attendee.name for attendee in spec.seating.seats]
        self.payer = next(filter(is_player, self.players), spec.host or OPERATOR)
        """The account that is charged for the house's moves."""
        self.events: list[Event] = []
        self.turn = 0
        """The turn's number is the count of events. Every move adds one, so none is reused."""
        self.ejections: dict[int, Ejection] = {}
        self.banks = [spec.time.bank] * len(self.players)
        self.last_turns = [0] * len(self.players)
        """The turn that each seat's present player last answered."""
        self.misses = MissCounter(len(self.players))
        self.timed_out_events: list[int] = []
        self.substitute_events: list[int] = []
        self._thinking_ms: list[int] = []
        self._substituted = [0] * len(self.players)
        self._timed_out: list[int] = []
        self._by_substitute: list[int] = []
        self._missed_play: dict[int, Absence] = {}
        """The seats that were away for one of their turns."""
        self._without_bot = {
            seat for seat, name in enumerate(self.players) if self._is_unknown_bot(name)
        }
        """A stored game may seat a house bot that no longer exists. A substitute plays for it."""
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
            if entry.substituted:
                self._note_substitution(seat, entry)
            else:
                self.misses.reset(seat)
            self._thinking_ms.append(entry.thinking_ms)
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
        return seat in self.ejections or seat in self._without_bot or self.seating.seats[seat].away

    def house_bot(self, seat: int) -> str | None:
        return self._house_bots[seat]

    def mover(self, seat: int) -> str:
        """The account whose moves count for a seat."""
        return self.players[seat] if self._house_bots[seat] is None else HALL

    def _is_unknown_bot(self, name: str) -> bool:
        bot = house_bot_of(name)
        return bot is not None and bot.partition("?")[0] not in house_bots(self.game)

    def _note_substitution(self, seat: int, entry: Entry) -> None:
        self._substituted[seat] += 1
        is_late = not (self.is_vacated(seat) or entry.bot_failed)
        (self._timed_out if is_late else self._by_substitute).append(len(self._thinking_ms))
        (self.timed_out_events if is_late else self.substitute_events).append(self.turn)
        if is_late:
            self.misses.miss(seat, self.turn)
        else:
            self.misses.reset(seat)
        if (attendee := self.seating.seats[seat]).away:
            self._missed_play.setdefault(seat, Absence(seat, attendee.absence))

    def _substitute(self, seat: int) -> str | None:
        """The bot for a vacated seat. An absent entrant's is strong, to be fair to the rest."""
        if self.seating.seats[seat].absence == "absent":
            return default_bot(self.game)
        substitute = self.game.substitute
        return substitute if substitute == "random" or substitute in self.game.bots else None

    def _absence(self, seat: int, is_aborted: bool) -> Absence | None:
        attendee = self.seating.seats[seat]
        if seat in self.ejections:
            return None
        if self.spec.strict and seat in self._missed_play:
            return self._missed_play[seat]  # a bot's result must be its own in every move
        if is_aborted and attendee.name == self.seating.stopped_by:
            return Absence(seat, "stopped")
        # One who stood up from a game that was then aborted might have come back.
        if attendee.away and not (is_aborted and attendee.absence == "stood-up"):
            return Absence(seat, attendee.absence)
        return None

    def _assign_seats(self) -> None:
        self._house_bots = [
            self._substitute(seat) if self.is_vacated(seat) else house_bot_of(name)
            for seat, name in enumerate(self.players)
        ]
        self.movers = [
            [HALL] if bot else attendee.movers
            for bot, attendee in zip(self._house_bots, self.seating.seats, strict=True)
        ]
        """By seat, the users of the broker who are sent its turns."""
        self.attendees: list[tuple[Attendee, int | None]] = [
            (listener, seat)
            for seat, attendee in enumerate(self.seating.seats)
            if not attendee.away and house_bot_of(attendee.name) is None
            for listener in attendee.listeners
        ]
        """Everyone but the house, each with their seat."""
        self.attendees += (
            (listener, None) for each in self.seating.spectators for listener in each.listeners
        )
        self.followers = [each for each in self.attendees if each[0].live]

    def record(self, aborted: str | None) -> Record:
        absences = (self._absence(seat, aborted is not None) for seat in range(len(self.players)))
        return Record(
            id=self.spec.id,
            game=self.game.name,
            options=msgspec.to_builtins(self.options),
            players=self.players,
            scores=list(self.state.scores()),
            ejections=list(self.ejections.values()),
            substituted=self._substituted,
            timed_out=self._timed_out,
            by_substitute=self._by_substitute,
            absences=list(filter(None, absences)),
            rated=msgspec.UNSET if self.spec.rated is None else self.spec.rated,
            table=self.spec.table,
            started=self.spec.started,
            chosen_deal=self.spec.chosen_deal,
            aborted=aborted,
            thinking_ms=self._thinking_ms,
            events=self.events,
        )
