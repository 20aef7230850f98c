"""A Python bot, called in this process."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from parlour._agents.agent import Answer, Farewell, breach
from parlour._referee.contracts import CRASH, MALFORMED
from parlour._text import printable
from parlour._witness import Witness
from parlour.errors import Breach
from parlour.messages.games import MAX_MOVE, GameEnded, News, Play, YourTurn
from parlour.turn import RefereeFault, Result, Turn


def show_traceback(error: BaseException) -> None:
    """Print it for the bot's author, from their own code on."""
    frames = error.__traceback__
    while frames and _is_plumbing(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def _is_plumbing(filename: str) -> bool:
    return filename.startswith("<frozen") or Path(filename).parent == Path(__file__).parent


def summary(error: BaseException) -> str:
    return traceback.format_exception_only(error)[-1].strip()


class PythonAgent:
    """`make_bot` gives, for each game, a function or an object with a `play` method."""

    def __init__(
        self,
        make_bot: Callable[[YourTurn], Any],
        report: Callable[[BaseException], None] = show_traceback,
    ) -> None:
        self._make_bot = make_bot
        self._report = report
        self._bot: Any = None
        self._witness: Witness | None = None

    def answer(self, turn: YourTurn) -> Answer:
        try:
            witness = self._follow(turn)
            if self._bot is None:
                self._bot = self._make_bot(turn)
            move = getattr(self._bot, "play", self._bot)(Turn(turn, witness))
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

    def dismiss(self, farewell: Farewell) -> None:
        try:
            if isinstance(farewell, GameEnded) and hasattr(self._bot, "game_over"):
                witness = self._follow(farewell)
                events, seat = witness.read(farewell.events), farewell.seat or 0
                self._bot.game_over(Result(seat, farewell.scores, events, witness.view))
            elif not isinstance(farewell, GameEnded) and hasattr(self._bot, "_on_ejection"):
                self._bot._on_ejection()  # an adapter may have a thread to end
        except (Exception, SystemExit) as error:
            self._report(error)
        self._bot = self._witness = None

    def close(self) -> None:
        pass

    def _follow(self, news: News) -> Witness:
        self._witness = Witness.follow(self._witness, news)
        return self._witness
