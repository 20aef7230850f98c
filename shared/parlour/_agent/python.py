"""A Python bot, called in this process."""

import inspect
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from parlour._agent.interface import NO_MOVE, Answer, LastNotice, breach
from parlour._protocol.view_builder import ViewBuilder
from parlour._protocol.violations import CRASH, MALFORMED
from parlour._text import printable
from parlour.errors import Breach, ParlourError
from parlour.messages.games import MAX_MOVE, GameEnded, News, Play, YourTurn
from parlour.turn import RefereeFault, Result, Turn


def show_traceback(error: BaseException) -> None:
    """Print a traceback for the bot's author, without Parlour's own frames at its top."""
    frames = error.__traceback__
    while frames and _is_internal(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def _is_internal(filename: str) -> bool:
    return filename.startswith("<frozen") or Path(filename).parent == Path(__file__).parent


def is_own_file(filename: str) -> bool:
    """Whether the file is the bot's, which runs in its own folder."""
    path = Path(filename)
    libraries = Path(__file__).parents[1], Path(sys.prefix), Path(sys.base_prefix, "lib")
    return path.is_relative_to(Path.cwd()) and not any(map(path.is_relative_to, libraries))


def timeout_message(thread: threading.Thread) -> str:
    """Say that no move came, and which line of the bot's own code its thread has reached."""
    frame = sys._current_frames().get(thread.ident or 0)
    stack = traceback.extract_stack(frame) if frame else []
    own = [entry for entry in stack if is_own_file(entry.filename)]
    if not own:
        return NO_MOVE
    place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}, in {own[-1].name}"
    return f"{NO_MOVE}; the bot was at {place}: {printable(own[-1].line or '', 200)}"


def interrupt(thread: threading.Thread) -> None:
    """Raise `SystemExit` in a thread when it next runs Python code."""
    import ctypes  # a bot's own process never needs it

    ident, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)


def summary(error: BaseException) -> str:
    """The error in one line, with the place in the bot's own code."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames if is_own_file(frame.filename)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    where = f" ({Path(places[-1][0]).name}, line {places[-1][1]})" if places else ""
    if isinstance(error, ParlourError):
        text = error.message
    else:
        text = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
    return text.removesuffix(": ") + where


class PythonAgent:
    """Calls a bot in this process.

    For each game, `make_bot` gives a function or an object with a `play` method. A context manager
    is entered before its first turn, and left when it loses the seat or the game ends.
    """

    def __init__(
        self,
        make_bot: Callable[[YourTurn], Any],
        report: Callable[[BaseException], None] = show_traceback,
    ) -> None:
        self._make_bot = make_bot
        self._report = report
        self._bot: Any = None
        self._cleanup = ExitStack()
        self._loop: Any = None
        self.is_interrupted = False
        """Whether the `SystemExit` to come is Parlour's own, and so needs no traceback."""
        self._builder: ViewBuilder | None = None

    def answer(self, turn: YourTurn) -> Answer:
        try:
            builder = self._follow(turn)
            if self._bot is None:
                self._begin(self._make_bot(turn))
            move = self._finished(getattr(self._bot, "play", self._bot)(Turn(turn, builder)))
        except Breach as error:
            return breach(turn, error.code, error.message)
        except RefereeFault as error:
            self._report(error)
            move = turn.default
        except (Exception, SystemExit) as error:
            if not self.is_interrupted:
                self._report(error)
            self.is_interrupted = False
            return breach(turn, CRASH, summary(error))
        if not isinstance(move, str) or len(move) > MAX_MOVE or not move.isprintable():
            shown = printable(repr(move), 80)
            return breach(turn, MALFORMED, f"the bot returned {shown}; a move is a short text")
        return Play(game_id=turn.game_id, turn=turn.turn, move=str(move))

    def end_game(self, notice: LastNotice) -> None:
        try:
            with self._cleanup:
                if isinstance(notice, GameEnded) and hasattr(self._bot, "game_over"):
                    builder = self._follow(notice)
                    events, seat = builder.read(notice.events), notice.seat or 0
                    result = Result(seat, notice.scores, events, builder.view)
                    self._finished(self._bot.game_over(result))
        except (Exception, SystemExit) as error:
            self._report(error)
        self._bot = self._builder = None

    def close(self) -> None:
        pass

    def _finished(self, result: Any) -> Any:
        """Await the result of an `async` bot, always on the same event loop."""
        if type(result) is str or not inspect.isawaitable(result):
            return result
        import asyncio  # which would slow the start of every other bot

        self._loop = self._loop or asyncio.new_event_loop()
        return self._loop.run_until_complete(result)

    def _begin(self, bot: Any) -> None:
        self._bot = bot
        if isinstance(bot, AbstractContextManager):
            self._cleanup.enter_context(bot)

    def _follow(self, news: News) -> ViewBuilder:
        self._builder = ViewBuilder.follow(self._builder, news)
        return self._builder
