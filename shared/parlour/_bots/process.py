"""A bot in a process of its own, which reads and writes the protocol's JSON, a message a line."""

import time
from collections.abc import Sequence
from typing import Annotated, Final, TypeVar

import msgspec

from parlour._bots.agent import Answer, LastNotice, breach
from parlour._bots.pipes import Child
from parlour._protocol import decode_json, encode_json
from parlour._referee import CRASH, LAG_SECONDS, MALFORMED, TIMEOUT
from parlour._text import printable
from parlour._view_builder import ViewBuilder
from parlour.errors import ParlourError
from parlour.messages.games import MAX_MOVE, GameEnded, News, Play, YourTurn

NewsT = TypeVar("NewsT", bound=News)


class _Line(msgspec.Struct):
    """A `play` or a `report_breach`. On a pipe, the game and the turn may be left out."""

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
        self._builder: ViewBuilder | None = None
        self._is_playing = False

    def answer(self, turn: YourTurn) -> Answer:
        deadline, line = (
            time.monotonic() + turn.time_left + LAG_SECONDS,
            encode_json(self._with_view(turn)),
        )
        is_reused = self._child is not None and not self._is_playing
        if self._child is not None and is_reused:
            self._child.start_game()
        self._is_playing = True
        try:
            answer = self._ask(turn, line, deadline)
            if answer is None and is_reused and self._has_exited():
                # A program may exit after each game, and be handed the next one as it does so.
                self._stop(gently=False)
                answer = self._ask(turn, line, deadline)
        except OSError as error:
            return breach(turn, CRASH, f"the bot could not be started: {error}")
        if answer is not None:
            return answer
        if self._has_exited():
            return breach(turn, CRASH, f"the bot exited with status {self._stop(gently=True)}")
        self._stop(gently=False)
        return breach(turn, TIMEOUT, "no move came within the time left")

    def end_game(self, notice: LastNotice) -> None:
        if self._child is not None and self._is_playing:
            if isinstance(notice, GameEnded):
                notice = self._with_view(notice)
            self._child.send(encode_json(notice))
        self._builder, self._is_playing = None, False

    def close(self) -> None:
        child, self._child = self._child, None
        if child is not None and self._is_playing:
            child.kill()  # another thread may be waiting on its pipes
        elif child is not None:
            child.stop(gently=True)

    def _ask(self, turn: YourTurn, question: bytes, deadline: float) -> Answer | None:
        """None if the process exits, or the deadline passes, without an answer."""
        child = self._child = self._child or Child(self._command, self._label)
        child.send(question)
        while (text := child.receive(deadline)) is not None:
            try:
                line = decode_json(text, _lines)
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
        return None

    def _has_exited(self) -> bool:
        return self._child is None or self._child.has_exited

    def _stop(self, *, gently: bool) -> int | None:
        child, self._child = self._child, None
        return child.stop(gently=gently) if child else None

    def _with_view(self, news: NewsT) -> NewsT:
        if not self._views:
            return news
        self._builder = ViewBuilder.follow(self._builder, news)
        return msgspec.structs.replace(news, view=self._builder.view)
