"""A bot in a process of its own, which speaks the wire's JSON, one message a line."""

import time
from collections.abc import Sequence
from typing import Annotated, Final, TypeVar

import msgspec

from parlour._agents.agent import Answer, Farewell, breach
from parlour._agents.pipes import Child
from parlour._hall import wire
from parlour._referee.clock import LAG
from parlour._referee.contracts import CRASH, MALFORMED, TIMEOUT
from parlour._text import printable
from parlour._witness import Witness
from parlour.errors import ParlourError
from parlour.messages.games import MAX_MOVE, GameEnded, News, Play, YourTurn

NewsT = TypeVar("NewsT", bound=News)


class _Line(msgspec.Struct):
    """A `play` or a `report_breach`. On a pipe, the game and the turn go without saying."""

    move: Annotated[str, msgspec.Meta(max_length=MAX_MOVE)] | None = None
    turn: int | None = None
    contract: str | None = None
    message: str = ""


_lines: Final = msgspec.json.Decoder(_Line)


class ProcessAgent:
    """The process starts on its first turn, and is kept from game to game."""

    def __init__(self, command: Sequence[str], label: str, *, views: bool) -> None:
        self._command = command
        self._label = label
        self._views = views
        self._child: Child | None = None
        self._witness: Witness | None = None
        self._is_playing = False

    def answer(self, turn: YourTurn) -> Answer:
        deadline = time.monotonic() + turn.time_left + LAG
        try:
            child = self._ready_child()
        except OSError as error:
            return breach(turn, CRASH, f"the bot could not be started: {error}")
        child.send(wire.encode(self._with_view(turn)))
        while (text := child.receive(deadline)) is not None:
            try:
                line = wire.decode(text, _lines)
            except ParlourError as error:
                shown = printable(text.decode(errors="replace"), 80)
                return breach(turn, MALFORMED, f"cannot read the line {shown}: {error}")
            if line.turn not in (None, turn.turn):
                continue
            if line.contract is not None:
                return breach(turn, line.contract, line.message)
            if line.move is None:
                return breach(turn, MALFORMED, 'an answer looks like {"move": "KH"}')
            return Play(game_id=turn.game_id, turn=turn.turn, move=line.move)
        self._child = None
        if child.has_exited:
            return breach(turn, CRASH, f"the bot exited with status {child.stop(gently=True)}")
        child.stop(gently=False)
        return breach(turn, TIMEOUT, "no move came within the time left")

    def dismiss(self, farewell: Farewell) -> None:
        if self._child is not None and self._is_playing:
            if isinstance(farewell, GameEnded):
                farewell = self._with_view(farewell)
            self._child.send(wire.encode(farewell))
        self._witness, self._is_playing = None, False

    def close(self) -> None:
        child, self._child = self._child, None
        if child is not None and self._is_playing:
            child.kill()  # another thread may be waiting on its pipes
        elif child is not None:
            child.stop(gently=True)

    def _ready_child(self) -> Child:
        if not self._is_playing and self._child is not None:
            self._child.start_game()
            if self._child.has_exited:
                self.close()
        if self._child is None:
            self._child = Child(self._command, self._label)
        self._is_playing = True
        return self._child

    def _with_view(self, news: NewsT) -> NewsT:
        if not self._views:
            return news
        self._witness = Witness.follow(self._witness, news)
        return msgspec.structs.replace(news, view=self._witness.view)
