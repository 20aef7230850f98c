"""Replays a record into the rows of a dataset: on the kernel if it can, or else on the views."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from math import nan
from random import Random
from typing import Any, Final, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from parlour._house.bots import searcher
from parlour._house.coach import rebuilt_turn
from parlour._protocol.view_builder import ViewBuilder
from parlour._text import printable
from parlour.envs._position import Position
from parlour.envs._task import Task
from parlour.envs._turns import Choice
from parlour.envs._values import read_budget, search_values, values_of_choice
from parlour.errors import ErrorCode, ParlourError, bad_record
from parlour.events import Ejected, Event, Moved
from parlour.game import OVER, Score
from parlour.kernel import KernelState
from parlour.kernel._search import KernelSearcher
from parlour.messages.games import Setup
from parlour.record import Record
from parlour.verification import verify

MAX_BYTES: Final = 16 << 30
"""The most memory that the observations of one dataset may take."""
FIRST_ROWS: Final = 8192

Row: TypeAlias = tuple[int, Sequence[int], int, Score, bool]
"""The seat, its legal actions, its action, its score so far, and whether the action is exact."""


class Rows:
    """The rows so far. `observations` has room for more."""

    def __init__(self, task: Task, budget: int | None) -> None:
        self.encoding = task.encoding
        self.budget = None if budget is None else read_budget(task, budget)
        self.observations = np.empty((0, task.encoding.size), np.float32)
        self.values: list[NDArray[np.float32]] = []
        self.count = 0
        self.hidden_moves = 0
        """How many wanted moves were left out, since their seat's cards are unknown."""
        self._in_game: list[Row] = []
        """The rows of the game that is being read."""
        self._columns: defaultdict[str, list[Any]] = defaultdict(list)

    def add(self, row: Row) -> NDArray[np.float32]:
        """Add a row, and return its observation for the caller to write."""
        if self.count == len(self.observations):
            self._grow()
        self._in_game.append(row)
        self.count += 1
        observation: NDArray[np.float32] = self.observations[self.count - 1]
        return observation

    def drop_game(self) -> None:
        self.count -= len(self._in_game)
        self._in_game = []
        del self.values[self.count :]

    def end_game(self, number: int, record: Record, reward_unit: float) -> None:
        if not self._in_game:
            return
        seats, legal, actions, scores, is_exact = zip(*self._in_game, strict=True)
        finals = record.scores if record.aborted is None else [nan] * len(record.players)
        columns, self._in_game = self._columns, []
        columns["legal"] += chain.from_iterable(legal)
        columns["choices"] += map(len, legal)
        columns["actions"] += actions
        columns["is_exact"] += is_exact
        columns["returns"] += ((np.take(finals, seats) - scores) / reward_unit + 0.0).tolist()
        columns["seats"] += seats
        columns["games"] += [number] * len(seats)

    def arrays(self) -> dict[str, Any]:
        columns, masks = self._columns, np.zeros((self.count, len(self.encoding.actions)), np.bool_)
        masks[np.arange(self.count).repeat(columns["choices"]), columns["legal"]] = True
        return {
            "observations": self.observations[: self.count],
            "masks": masks,
            "is_exact": np.array(columns["is_exact"]),
            "returns": np.array(columns["returns"], np.float32),
            "values": np.stack(self.values) if self.budget else None,
        } | {name: np.array(columns[name], np.int64) for name in ("actions", "seats", "games")}

    def _grow(self) -> None:
        """Room that is never written takes no memory, so it is added freely."""
        most = MAX_BYTES // (self.observations.itemsize * self.encoding.size)
        if self.count >= most:
            message = f"a dataset of this game has at most {most:,} rows; read the records in parts"
            raise ParlourError(ErrorCode.TOO_LARGE, message)
        rows = min(most, max(FIRST_ROWS, 2 * self.count))
        grown = np.empty((rows, self.encoding.size), np.float32)
        grown[: self.count] = self.observations
        self.observations = grown


def add_record(
    rows: Rows, task: Task, record: Record, seats: set[int], *, is_checked: bool
) -> None:
    """Add the moves that the players of these seats made."""
    try:
        events = task.game.read_events(record.events)
    except msgspec.ValidationError as error:
        raise bad_record(f"an event is unreadable: {printable(str(error), 200)}") from None
    kept = _own_moves(record, events, seats)
    needs_turns = rows.budget and not isinstance(searcher(task.game), KernelSearcher)
    if not (task.missing_kernel() or needs_turns):
        if _add_on_kernel(rows, task, record, events, kept):
            return
        rows.drop_game()
    if not is_checked:
        verify(record)
    _add_on_views(rows, task, record, events, kept)


def _own_moves(record: Record, events: Sequence[Event], seats: set[int]) -> list[bool]:
    """Say of each event whether it is a move that the player of one of the seats made."""
    others = {*(record.timed_out or []), *(record.by_substitute or [])}
    kept, moves, seats = [], -1, set(seats)
    for event in events:
        if isinstance(event, Moved):
            moves += 1
            kept.append(event.seat in seats and moves not in others)
        else:
            kept.append(False)
            if isinstance(event, Ejected):
                seats.discard(event.seat)
    return kept


class _Recorder:
    """Stands for a kernel's state while it follows a move, and adds a row for each action."""

    def __init__(self, rows: Rows, task: Task, state: KernelState) -> None:
        self._rows, self._state, self._position = rows, state, Position(task, state, 0, 0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._state, name)

    def step(self, action: int) -> bool:
        self._add(action, True)
        return self._state.step(action)

    def follow(self, numbers: list[int]) -> None:
        self._add(*self._state.nearest_action(numbers))
        self._state.follow(numbers)

    def _add(self, action: int, is_exact: bool) -> None:
        rows, state = self._rows, self._state
        seat = state.actor
        state.observe(seat, rows.add((seat, state.legal(), action, state.scores()[seat], is_exact)))
        if rows.budget:
            rows.values.append(search_values(self._position, rows.budget))


def _add_on_kernel(
    rows: Rows, task: Task, record: Record, events: Sequence[Event], kept: Sequence[bool]
) -> bool:
    """Return False if the kernel cannot follow the record to its scores.

    A kernel needs every card, and knows nothing of a seat that leaves.
    """
    state, follow = task.kernel.start(), task.kernel.follow
    recorder: Any = _Recorder(rows, task, state)
    try:
        for event, is_kept in zip(events, kept, strict=True):
            if isinstance(event, Moved) and event.seat != state.actor:
                return False
            follow(recorder if is_kept else state, event)
    except (ValueError, LookupError, OverflowError, TypeError):
        return False
    return state.scores() == record.scores and (state.actor == OVER or record.aborted is not None)


def _add_on_views(
    rows: Rows, task: Task, record: Record, events: Sequence[Event], kept: Sequence[bool]
) -> None:
    game = task.game
    setup = Setup(game.name, game.public_options(record.options), record.players, None, False)
    movers = (event for event, is_kept in zip(events, kept, strict=True) if is_kept)
    seats = {event.seat for event in movers if isinstance(event, Moved)}
    builders = {seat: ViewBuilder(setup, seat) for seat in seats}
    views = {seat: builder.view for seat, builder in builders.items()}
    for number, event in enumerate(events):
        # A player's copy of a poker record lacks the cards of those who did not show them.
        if kept[number] and isinstance(event, Moved):
            if getattr(views[event.seat], "hand", None) == []:
                rows.hidden_moves += 1
            else:
                turn = rebuilt_turn(builders[event.seat], game.name, event.seat, seed=number)
                _add_move(rows, task, Choice(turn, task.encoding), event.move)
        for seat, view in views.items():
            view.see(game.conceal(event, seat))


def _add_move(rows: Rows, task: Task, choice: Choice, move: str) -> None:
    turn, encoding = choice.turn, task.encoding
    actions = encoding.actions_of(turn.view, turn.legal, move)
    made = encoding.move(turn.view, turn.legal, actions) if actions else None
    if made is None:
        message = f"the encoding's `actions_of` gives no actions for '{printable(move, 60)}'"
        raise ParlourError(ErrorCode.NO_ENCODING, message)
    is_exact = sorted(made.split()) == sorted(move.split())
    score = turn.view.imagine(Random(0)).scores()[turn.seat]
    for action in actions:
        rows.add((turn.seat, choice.legal, action, score, is_exact))[:] = choice.observe()[0]
        if rows.budget:
            rows.values.append(values_of_choice(task, choice, rows.budget))
        choice.add(action)
