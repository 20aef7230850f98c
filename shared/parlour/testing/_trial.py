"""One run of one check: a game, a table and a seed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Final

from parlour.errors import IllegalMove
from parlour.events import Event, Moved
from parlour.game import CHANCE, OVER, Game, Options, State, View
from parlour.moves import random_move
from parlour.testing._cases import Cases

MAX_STEPS: Final = 200_000


class Failed(Exception):
    """A check has found a fault."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Failed(fault)


def apply(state: State, step: Event) -> list[Event]:
    """Apply a step, which is a move or an outcome of chance, and return its events."""
    if not isinstance(step, Moved):
        return state.resolve(step)
    try:
        return state.play(step.move)
    except IllegalMove as error:
        if step.move in state.legal():
            fault = f"the move '{step.move}' is listed as legal, and is refused: {error}"
            raise Failed(fault) from None
        raise


def random_step(state: State, rng: Random) -> Event:
    if state.actor == CHANCE:
        return state.draw(lambda _: rng)
    require(state.legal(), f"seat {state.actor} is to move, and has no legal move")
    return Moved(state.actor, random_move(state.legal(), rng))


def position(state: State) -> tuple[object, ...]:
    """What can be read of a state without changing it."""
    asked = (state.prompt(), list(state.legal())) if state.actor >= 0 else ()
    return state.actor, list(state.scores()), *asked


@dataclass
class Trial:
    game: Game[Any]
    cases: Cases
    players: int
    options: Options
    rng: Random
    steps: int = 0
    """The number of steps played so far, which decides how many more trials are run."""

    @property
    def viewers(self) -> list[int | None]:
        return [*range(self.players), None]

    def start(self) -> State:
        return self.game.start(self.players, self.options)

    def observe(self, viewer: int | None, events: Iterable[Event] = ()) -> View:
        view = self.game.observe(self.players, self.options, viewer)
        for event in self.seen(events, viewer):
            view.see(event)
        return view

    def seen(self, events: Iterable[Event], viewer: int | None) -> list[Event]:
        return [self.game.conceal(event, viewer) for event in events]

    def play(self, state: State) -> Iterator[tuple[Event, list[Event]]]:
        """Play at random to the end, and yield each step with its events."""
        for _ in range(MAX_STEPS):
            if state.actor == OVER:
                return
            self.steps += 1
            step = random_step(state, self.rng)
            yield step, apply(state, step)
        raise Failed(f"a random game has not ended after {MAX_STEPS:,} steps")

    def replay(self, steps: Sequence[Event]) -> tuple[State, list[Event]] | None:
        """The state and the events that the steps lead to, or None if they are not legal."""
        state, events = self.start(), []
        for step in steps:
            if state.actor != (step.seat if isinstance(step, Moved) else CHANCE):
                return None
            try:
                events += apply(state, step)
            except IllegalMove:
                return None
        return state, events
