"""Makes the messages for a game's players and spectators. Every event is concealed here."""

from bisect import bisect_left
from typing import Any, NamedTuple

import msgspec

from parlour._protocol.names import HALL
from parlour._referee.journal import Attendee
from parlour._referee.match import Match
from parlour.events import Event, Moved
from parlour.game import View
from parlour.luck import bot_seed
from parlour.messages.games import EventsHappened, GameEnded, GameNotice, Setup, YourTurn
from parlour.record import Record
from parlour.registry import find_game

_HOUSE = Attendee(HALL)


class Outgoing(NamedTuple):
    to: str
    message: GameNotice


class Outbox:
    def __init__(self, match: Match, answer_to: str) -> None:
        self.outgoing: list[Outgoing] = []
        self._match = match
        self._answer_to = answer_to
        self._announced = match.turn
        self._views: dict[int | None, tuple[View, int]] = {}

    def turn(self, time_left: float, since: int | None = None) -> YourTurn:
        match, state = self._match, self._match.state
        seat = state.actor
        house_bot = match.house_bot(seat)
        attendee = _HOUSE if house_bot else match.seating.seats[seat]
        first = match.last_turns[seat] if since is None else min(since, match.turn)
        return YourTurn(
            game_id=match.spec.id,
            seat=seat,
            first=first,
            events=self._events(seat, first),
            setup=None if first else self._setup(),
            view=self._view(seat) if attendee.views else None,
            timed_out=_from(first, match.timed_out_events),
            by_substitute=_from(first, match.substitute_events),
            game=match.game.name,
            turn=match.turn,
            prompt=state.prompt(),
            legal=state.legal(),
            default=state.default_move(),
            time_left=round(time_left, 3),
            seed=bot_seed(match.spec.secret, seat, match.turn),
            answer_to=self._answer_to,
            house_bot=house_bot,
            charged_to=match.payer if house_bot else None,
        )

    def ask(self, time_left: float, since: int | None = None) -> None:
        turn = self.turn(time_left, since)
        for mover in self._match.movers[turn.seat]:
            self.outgoing.append(Outgoing(mover, turn))

    def update(self, attendee: Attendee, seat: int | None, since: int, time_left: float) -> None:
        news = self._news(attendee, seat, since)
        message = EventsHappened(**news, actor=self._match.state.actor, time_left=time_left)
        self.outgoing.append(Outgoing(attendee.name, message))

    def announce(self, time_left: float) -> None:
        """Give the new events to those who follow the game live."""
        for attendee, seat in self._match.followers:
            self.update(attendee, seat, self._announced, round(time_left, 3))
        self._announced = self._match.turn

    def announce_end(self, record: Record) -> None:
        match = self._match
        seats = range(len(match.players))
        house = [(_HOUSE, seat) for seat in seats if match.house_bot(seat)]
        result = record.result()
        for attendee, seat in match.attendees + house:
            since = self._announced if attendee.live or seat is None else match.last_turns[seat]
            news = self._news(attendee, seat, since)
            message = GameEnded(**news, scores=record.scores, aborted=record.aborted, result=result)
            self.outgoing.append(Outgoing(attendee.name, message))

    def _news(self, attendee: Attendee, seat: int | None, since: int) -> dict[str, Any]:
        match = self._match
        since = min(since, match.turn)
        return {
            "game_id": match.spec.id,
            "seat": seat,
            "first": since,
            "events": self._events(seat, since),
            "setup": None if since else self._setup(),
            "view": self._view(seat) if attendee.views else None,
            "timed_out": _from(since, match.timed_out_events),
            "by_substitute": _from(since, match.substitute_events),
        }

    def _events(self, seat: int | None, since: int) -> list[Event]:
        conceal = self._match.game.conceal
        return [conceal(event, seat) for event in self._match.events[since:]]

    def _setup(self) -> Setup:
        match, spec = self._match, self._match.spec
        options = match.game.public_options(msgspec.to_builtins(match.options))
        players = [seat.nickname or seat.name for seat in spec.seating.seats]
        return Setup(match.game.name, options, players, spec.table, spec.chosen_deal)

    def _view(self, seat: int | None) -> Any:
        match = self._match
        if seat not in self._views:
            self._views[seat] = match.game.observe(len(match.players), match.options, seat), 0
        view, seen = self._views[seat]
        for event in match.events[seen:]:
            view.see(match.game.conceal(event, seat))
        self._views[seat] = view, match.turn
        return msgspec.to_builtins(view)


def _from(first: int, numbers: list[int]) -> list[int]:
    return numbers[bisect_left(numbers, first) :] if numbers else []


def event_numbers(events: list[Event], moves: list[int]) -> list[int]:
    """Turn a record's numbers of moves into the numbers of those moves among all events."""
    numbers = [number for number, event in enumerate(events) if isinstance(event, Moved)]
    return [numbers[move] for move in moves if 0 <= move < len(numbers)]


def setup_of(record: Record) -> Setup:
    options = find_game(record.game).public_options(record.options)
    return Setup(record.game, options, record.players, record.table, record.chosen_deal)


def ending(record: Record, seat: int | None, since: int) -> GameEnded:
    """The end of a finished game, for someone who missed it."""
    game = find_game(record.game)
    since = min(since, len(record.events))
    events = game.read_events(record.events)
    return GameEnded(
        game_id=record.id,
        seat=seat,
        first=since,
        events=[game.conceal(event, seat) for event in events[since:]],
        setup=None if since else setup_of(record),
        timed_out=_from(since, event_numbers(events, record.timed_out or [])),
        by_substitute=_from(since, event_numbers(events, record.by_substitute or [])),
        scores=record.scores,
        aborted=record.aborted,
        result=record.result(),
    )
