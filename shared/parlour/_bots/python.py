"""A Python bot, called in this process."""

import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from parlour._bots.agent import Answer, LastNotice, breach
from parlour._referee import CRASH, MALFORMED
from parlour._text import printable
from parlour._view_builder import ViewBuilder
from parlour.errors import Breach
from parlour.messages.games import MAX_MOVE, GameEnded, News, Play, YourTurn
from parlour.turn import RefereeFault, Result, Turn


def show_traceback(error: BaseException) -> None:
    """Print it for the bot's author, from their own code on."""
    frames = error.__traceback__
    while frames and _is_internal(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def _is_internal(filename: str) -> bool:
    return filename.startswith("<frozen") or Path(filename).parent == Path(__file__).parent


def summary(error: BaseException) -> str:
    return traceback.format_exception_only(error)[-1].strip()


class PythonAgent:
    """`make_bot` gives, for each game, a function or an object with a `play` method.

    If that is a context manager, it is entered before its first turn and left when it loses the
    seat or the game ends.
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
        self._builder: ViewBuilder | None = None

    def answer(self, turn: YourTurn) -> Answer:
        try:
            builder = self._follow(turn)
            if self._bot is None:
                self._begin(self._make_bot(turn))
            move = getattr(self._bot, "play", self._bot)(Turn(turn, builder))
        except Breach as error:
            return breach(turn, error.code, error.message)
        except RefereeFault as error:
            self._report(error)
            move = turn.default
        except (Exception, SystemExit) as error:
            self._report(error)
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
                    self._bot.game_over(Result(seat, notice.scores, events, builder.view))
        except (Exception, SystemExit) as error:
            self._report(error)
        self._bot = self._builder = None

    def close(self) -> None:
        pass

    def _begin(self, bot: Any) -> None:
        self._bot = bot
        if isinstance(bot, AbstractContextManager):
            self._cleanup.enter_context(bot)

    def _follow(self, news: News) -> ViewBuilder:
        self._builder = ViewBuilder.follow(self._builder, news)
        return self._builder
