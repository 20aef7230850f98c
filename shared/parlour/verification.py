"""Replaying events through the rules, which checks every one of them."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec import UNSET

from parlour._text import printable
from parlour.errors import IllegalMove, bad_record
from parlour.events import Ejected, Event, Moved
from parlour.game import CHANCE, OVER, State
from parlour.record import Record
from parlour.registry import find_game


def verify(record: Record) -> None:
    """Check every move and score of a record. Raises `ParlourError` at the first fault."""
    game = find_game(record.game)
    try:
        events = game.read_events(record.events)
    except msgspec.ValidationError as error:
        raise bad_record(f"an event is unreadable: {printable(str(error), 200)}") from None
    for position, event in enumerate(() if record.withheld else events):
        if game.is_concealed(event):
            raise bad_record(f"event {position} leaves out cards, and the record is not `withheld`")
    state = game.start(game.read_players(len(record.players)), game.read_options(record.options))
    replay(state, events)
    if state.actor != OVER and record.aborted is None:
        raise bad_record("the events stop before the game is over")
    if list(state.scores()) != record.scores:
        raise bad_record(f"the scores should be {list(state.scores())}, not {record.scores}")
    ejected = [Ejected(each.seat, each.contract) for each in record.ejections]
    if ejected != [event for event in events if isinstance(event, Ejected)]:
        raise bad_record("the list of ejections does not match the events")
    if record.moves != sum(isinstance(event, Moved) for event in events):
        raise bad_record("there is not one thinking time for each move")
    _check_substitutions(record, [event.seat for event in events if isinstance(event, Moved)])


def _check_substitutions(record: Record, movers: list[int]) -> None:
    seats = range(len(record.players))
    if any(absence.seat not in seats for absence in record.absences or []):
        raise bad_record("an absence names no seat")
    if record.timed_out is UNSET and record.by_substitute is UNSET:
        return
    listed = [*(record.timed_out or []), *(record.by_substitute or [])]
    counts = Counter(movers[move] for move in set(listed) if 0 <= move < len(movers))
    if counts.total() != len(listed) or [counts[seat] for seat in seats] != record.substituted:
        raise bad_record("the moves that players did not make do not add up to `substituted`")


def replay(state: State, events: Sequence[Event]) -> None:
    """Bring a new state to where `events` leave it."""
    position = 0
    while position < len(events):
        try:
            expected = _apply(state, events[position])
        except IllegalMove as error:
            shown = _show(events[position])
            raise bad_record(f"event {position}, {shown}: {error} ({error.code})") from None
        for event in expected:
            if position == len(events) or events[position] != event:
                raise bad_record(f"event {position} should be {_show(event)}")
            position += 1


def _apply(state: State, event: Event) -> list[Event]:
    if state.actor == OVER:
        raise IllegalMove("out-of-turn", "the game is already over")
    if state.actor == CHANCE:
        return state.resolve(event)
    if isinstance(event, Ejected) and 0 <= event.seat < len(state.scores()):
        return [event, *state.withdraw(event.seat)]
    if isinstance(event, Moved) and event.seat == state.actor:
        return state.play(event.move)
    raise IllegalMove("out-of-turn", f"seat {state.actor} is to move")


def _show(event: Event) -> str:
    return printable(msgspec.json.encode(event).decode(), 200)
