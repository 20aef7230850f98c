"""The slow path: a game on its Python rules, with the methods of a kernel's state."""

from collections.abc import Sequence
from typing import Any

import msgspec
from numpy.typing import NDArray

from parlour.envs._task import Task
from parlour.events import Event
from parlour.game import CHANCE, Score, View
from parlour.luck import luck_from


class PythonState:
    """Observations are made from views, so each holds only what its seat was sent."""

    def __init__(self, task: Task) -> None:
        game = task.game
        public = game.read_options(game.public_options(msgspec.to_builtins(task.options)))
        self.state = game.start(task.players, task.options)
        self.events: list[Event] = []
        self._task = task
        viewers = (*range(task.players), None)
        self._views = {seat: game.observe(task.players, public, seat) for seat in viewers}
        self._seen = dict.fromkeys(self._views, 0)
        self._chosen: list[int] = []

    @property
    def actor(self) -> int:
        return self.state.actor

    def view(self, seat: int | None) -> View:
        view, conceal = self._views[seat], self._task.game.conceal
        for event in self.events[self._seen[seat] :]:
            view.see(conceal(event, seat))
        self._seen[seat] = len(self.events)
        return view

    def legal(self) -> list[int]:
        if self.actor < 0:
            return []
        view = self.view(self.actor)
        return sorted(self._task.encoding.legal(view, self.state.legal(), self._chosen))

    def step(self, action: int) -> bool:
        self._chosen.append(action)
        move = self._task.encoding.move(self.view(self.actor), self.state.legal(), self._chosen)
        if move is not None:
            self.events += self.state.play(move)
            self._chosen = []
        return move is not None

    def deal(self, seed: int) -> None:
        while self.actor == CHANCE:
            self.events += self.state.resolve(self.state.draw(luck_from(str(seed))))

    def scores(self) -> Sequence[Score]:
        return self.state.scores()

    def observe(self, seat: int, out: NDArray[Any]) -> None:
        out.fill(0)
        if self.actor >= 0:
            encoding, chosen = self._task.encoding, self._chosen if seat == self.actor else []
            encoding.observe(self.view(seat), chosen, encoding.split(out))
