"""Putting a bot back at the turn where it was ejected."""

import pdb
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import msgspec

from parlour._agent.python import show_traceback
from parlour._bots.spec import BotSpec
from parlour._bots.starting import agent_maker
from parlour._protocol.view_builder import ViewBuilder
from parlour._referee.outbox import setup_of
from parlour._text.hints import resemblance
from parlour.errors import IllegalMove, bad_record
from parlour.events import Ejected, Event, Moved
from parlour.game import State, View
from parlour.messages.games import Play, Setup, YourTurn, YouWereEjected
from parlour.messages.tables import TimeControl
from parlour.record import MAX_RECORD_BYTES, Ejection, Record, read_records
from parlour.registry import find_game
from parlour.verification import verify


class Scene(NamedTuple):
    ejection: Ejection
    turns: list[YourTurn]
    """Every turn of the seat, so that a bot builds up the state that it had. The last failed."""
    state: State
    """A state that agrees with what the seat had seen by then."""


def read_scene(path: Path, number: int | None, seat: int | None, label: str) -> Scene:
    """Read an ejection from a report or a file of records.

    Of those that match `number` and `seat`, take the last, and prefer one by the bot `label`.
    """
    if report := _read_report(path):
        if report.asked is None or report.asked.setup is None:
            raise bad_record("the report has no turn, since the bot was ejected between its turns")
        asked = report.asked
        ejection = Ejection(report.seat, report.contract, report.message, report.move, asked.seed)
        events = ViewBuilder(report.asked.setup, report.seat).read(asked.events)
        return _scene(report.asked.setup, ejection, events)
    found = [
        (record.players[fault.seat].lower().startswith(label.lower()), record, fault)
        for line, record in enumerate(read_records(path), 1)
        for fault in record.ejections
        if number in (None, line) and seat in (None, fault.seat)
    ]
    if not found:
        such = "" if number is None and seat is None else " such"
        raise bad_record(f"{path} holds no{such} ejection")
    _, record, ejection = max(reversed(found), key=lambda candidate: candidate[0])
    return _from_record(record, ejection)


def ask_again(
    spec: BotSpec, scene: Scene, *, opens_debugger: bool, say: Callable[[str], None]
) -> str | None:
    """Play the scene's turns in the foreground, and return the fault if there is one again."""

    def report(error: BaseException) -> None:
        show_traceback(error)
        if opens_debugger:
            pdb.post_mortem(error.__traceback__)

    agent = agent_maker(spec, has_clock=False, report=report)()
    try:
        for turn in scene.turns:
            started, answer = time.monotonic(), agent.answer(turn)
            if not isinstance(answer, Play):
                return answer.message
    except KeyboardInterrupt as error:  # which shows where a bot that hangs is
        report(error)
        raise
    finally:
        agent.close()
    assert isinstance(answer, Play)
    try:
        scene.state.check(answer.move)
    except IllegalMove as error:
        return f"the move '{answer.move}' is refused: {error}{resemblance(answer.move, turn.legal)}"
    say(f"It answers '{answer.move}', which is legal, in {time.monotonic() - started:.2f} s.")
    return None


def _read_report(path: Path) -> YouWereEjected | None:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        try:
            return msgspec.json.decode(file.read(MAX_RECORD_BYTES), type=YouWereEjected)
        except (ValueError, RecursionError):
            return None


def _from_record(record: Record, ejection: Ejection) -> Scene:
    verify(record)
    game = find_game(record.game)
    events = game.read_events(record.events)
    before = events[: events.index(Ejected(ejection.seat, ejection.contract))]
    seen = [game.conceal(event, ejection.seat) for event in before]
    return _scene(setup_of(record), ejection, seen)


def _scene(setup: Setup, ejection: Ejection, events: Sequence[Event]) -> Scene:
    view = ViewBuilder(setup, ejection.seat).view
    turns = list(_turns(setup, ejection, events, view))
    state = view.imagine(Random(0))
    if state.actor != ejection.seat:
        raise bad_record("the bot was ejected between its turns")
    return Scene(ejection, turns, state)


def _turns(
    setup: Setup, ejection: Ejection, events: Sequence[Event], view: View
) -> Iterator[YourTurn]:
    first, control = 0, TimeControl()
    plain: list[Any] = msgspec.json.decode(msgspec.json.encode(events))
    for number, event in enumerate([*events, None]):
        if event is None or (isinstance(event, Moved) and event.seat == ejection.seat):
            state = view.imagine(Random(0))
            if state.actor == ejection.seat:
                yield YourTurn(
                    game_id="debug",
                    seat=ejection.seat,
                    first=first,
                    events=plain[first:number],
                    setup=None if first else setup,
                    game=setup.game,
                    turn=number,
                    prompt=state.prompt(),
                    legal=state.legal(),
                    default=state.default_move(),
                    time_left=control.move + control.bank,
                    seed=(event and ejection.first_seed) or ejection.seed or 0,
                    answer_to="",
                )
            first = number
        if event is not None:
            view.see(event)
