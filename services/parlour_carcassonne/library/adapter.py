"""Makes a bot of a `Player`. The referee asks in two steps for what `take_turn` does in one.

The player runs in a thread of its own. Its tile goes to the referee as soon as it is placed, and a
violation as soon as it is committed, whatever the player does next.
"""

import threading
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Final, Self, TypeAlias

from parlour import OVER, Breach, Event, Moved, Result, Turn
from parlour._agent.python import interrupt, show_traceback, summary
from parlour._protocol.violations import CRASH, TIMEOUT
from parlour.results import rank_seats
from parlour.turn import RefereeFault
from parlour_carcassonne.library.checks import Violation, referees_fault
from parlour_carcassonne.library.graph import COLOURS, Graph
from parlour_carcassonne.library.player_calls import Crash, PlayerCalls
from parlour_carcassonne.rules.moves import PASS
from parlour_carcassonne.rules.view import CarcassonneView

GAME_OVER_SECONDS: Final = 5.0
"""Seconds that a player has to hear of the end of a game."""
ABORTED: Final = "The game was stopped before its end, and nobody wins."

Job: TypeAlias = Callable[[PlayerCalls], None]


class Adapter:
    """Runs one player. If `keeps_time` is true, the adapter itself enforces the time limit."""

    def __init__(self, player: object, *, keeps_time: bool = False) -> None:
        self.fault: RefereeFault | None = None
        """A fault of the referee's. After one the player may be misinformed, so it is not asked."""
        self._player = player
        self._keeps_time = keeps_time
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._outcomes: SimpleQueue[str | BaseException] = SimpleQueue()
        self._thread: threading.Thread | None = None
        self._placed: Moved | None = None
        """The move that placed the player's tile, until the rest of that turn is collected."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def play(self, turn: Turn[CarcassonneView]) -> str:
        if self.fault:
            return turn.default
        try:
            return self._ask(turn)
        except RefereeFault as fault:
            self.fault = fault
            raise

    def game_over(self, result: Result[CarcassonneView]) -> None:
        is_finished = result.view.actor == OVER
        message = final_message(result.scores, result.view.withdrawn) if is_finished else ABORTED
        self._submit(result.view, lambda calls: calls.hear(result.events))
        self._submit(result.view, lambda calls: calls.inform(message))
        self.stop(GAME_OVER_SECONDS)
        for late in [self._outcomes.get() for _ in range(self._outcomes.qsize())]:
            if not isinstance(late, str):
                show_traceback(late.error if isinstance(late, Crash) else late)

    def stop(self, seconds: float = 0.2) -> None:
        thread, self._thread = self._thread, None
        if thread is None:
            return
        self._jobs.put(None)
        thread.join(seconds)
        if thread.is_alive():
            # A player that spins would otherwise slow the process down for good.
            interrupt(thread)

    def _ask(self, turn: Turn[CarcassonneView]) -> str:
        view, events = turn.view, turn.events
        placed, self._placed = self._placed, None
        self._submit(view, lambda calls: calls.hear(events))
        # A lenient table or a substitute may have made either half of a turn for the player.
        rest = self._next_move(turn) if placed else PASS
        if view.step == "follower":
            return self._vetted(rest, turn) if placed and _is_last(placed, events) else PASS
        supply = view.supplies[turn.seat]
        self._submit(view, lambda calls: calls.take_turn(supply))
        self._placed = Moved(turn.seat, self._next_move(turn))
        return self._vetted(self._placed.move, turn)

    def _next_move(self, turn: Turn[CarcassonneView]) -> str:
        try:
            outcome = self._outcomes.get(timeout=turn.time_left if self._keeps_time else None)
        except Empty:
            raise Breach(TIMEOUT, "no move came within the time left") from None
        if isinstance(outcome, Violation):
            raise Breach(outcome.code, outcome.message)
        if isinstance(outcome, Crash):
            show_traceback(outcome.error)
            raise Breach(CRASH, summary(outcome.error))
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def _vetted(self, move: str, turn: Turn[CarcassonneView]) -> str:
        if move not in turn.legal:
            raise RefereeFault(f"the turn allowed '{move}', which the referee does not offer")
        return move

    def _submit(self, view: CarcassonneView, job: Job) -> None:
        if self._thread is None:
            graph = Graph(farmers=view.farmers)
            calls = PlayerCalls(self._player, view.seat or 0, self._outcomes.put, graph)
            self._thread = threading.Thread(target=_work, args=(calls, self._jobs), daemon=True)
            self._thread.start()
        self._jobs.put(job)


def _is_last(placed: Moved, events: Sequence[Event]) -> bool:
    return [event for event in events if isinstance(event, Moved)] == [placed]


def _work(calls: PlayerCalls, jobs: SimpleQueue[Job | None]) -> None:
    while job := jobs.get():
        try:
            job(calls)
        except Exception as error:  # the player's own are caught where it is called
            calls.fail(referees_fault(error))


def final_message(scores: Sequence[float], eliminated: Sequence[int]) -> str:
    seats = rank_seats(scores, dict.fromkeys(eliminated, "ejected"), lowest_wins=False)
    first = [colour for colour, result in zip(COLOURS, seats, strict=False) if result.place == 1]
    is_tie = any(result.outcome == "tie" for result in seats)
    verb = "tie" if is_tie else "share the win" if len(first) > 1 else "wins"
    totals = (
        f"{COLOURS[seat]} {result.score}" for seat, result in enumerate(seats) if not result.cause
    )
    return f"{' and '.join(first).capitalize()} {verb}: {', '.join(totals)}."
