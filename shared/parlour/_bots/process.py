"""A bot in a process of its own, which reads and writes the protocol's JSON, a message a line."""

import time
from collections.abc import Callable
from math import inf
from typing import Any, Final

import msgspec

from parlour._agent.interface import NO_MOVE, READY, WHERE, Answer, LastNotice, breach
from parlour._bots.pipes import EXIT_SECONDS, Child
from parlour._protocol.following import NewsT
from parlour._protocol.view_builder import ViewBuilder
from parlour._protocol.violations import CRASH, MALFORMED, TIMEOUT
from parlour._protocol.wire import encode_json
from parlour._referee.clock import LAG_SECONDS
from parlour._text import printable
from parlour.messages.games import MAX_MOVE, GameEnded, Play, ReportBreach, YourTurn

WHERE_SECONDS: Final = 0.5
"""How long a Python bot that is out of time gets to say which line it has reached."""
GAME_OVER_SECONDS: Final = 2.0
"""How long `game_over` may take in a bot that is measured, before it gets a fresh process."""
_MUST_KEEP_READING: Final = (
    "; a bot that reads standard input is run as a program, and must answer every turn"
)
_EXAMPLE: Final = 'an answer is a line such as {"move": "KH"}'
_objects: Final = msgspec.json.Decoder(dict[str, Any])


class ProcessAgent:
    """The process starts on its first turn, and is kept from game to game.

    If the bot `is_measured`, its games are kept apart: it finishes one before the next begins, and
    gets a fresh process after any fault but a wrong move.
    """

    def __init__(
        self,
        start: Callable[[], Child],
        *,
        is_imported: bool,
        has_clock: bool = True,
        is_measured: bool = False,
    ) -> None:
        self._start = start
        self._is_imported = is_imported
        self._has_clock = has_clock
        self._is_measured = is_measured
        self._child: Child | None = None
        self._builder: ViewBuilder | None = None
        self._is_playing = self._has_failed = False
        self._deadline = inf

    def clock(self) -> float:
        """The seconds by which the bot's thinking is measured."""
        return time.monotonic()

    def answer(self, turn: YourTurn) -> Answer:
        self._allow(turn.time_left)
        question = encode_json(self._with_view(turn))
        is_reused = self._child is not None and not self._is_playing
        if self._child is not None and is_reused:
            self._child.start_game()
        self._is_playing = True
        try:
            child = self._child = self._child or self._start()
            answer = self._ask(child, turn, question)
            if answer is None and is_reused and child.has_exited and self._may_have_left(child):
                # A program may exit after each game, and be handed the next one as it does so.
                child.stop(0)
                child = self._child = self._start()
                answer = self._ask(child, turn, question)
        except OSError as error:
            return breach(turn, CRASH, f"the bot could not be started: {error}")
        answer = self._conclude(child, turn, answer)
        self._has_failed = isinstance(answer, ReportBreach) and answer.contract != MALFORMED
        return answer

    def end_game(self, notice: LastNotice) -> None:
        if (child := self._child) is not None and self._is_playing:
            if isinstance(notice, GameEnded):
                notice = self._with_view(notice)
            if not self._is_measured:
                child.send(encode_json(notice))
            elif not self._finish(child, encode_json(notice)) or self._has_failed:
                self._drop()
        self._builder, self._is_playing = None, False

    def close(self) -> None:
        child, self._child = self._child, None
        if child is not None and self._is_playing:
            child.kill()  # another thread may be waiting on its pipes
        elif child is not None:
            child.stop(EXIT_SECONDS)

    def _drop(self, seconds: float = 0) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.stop(seconds)

    def _may_have_left(self, child: Child) -> bool:
        """Whether a process that has exited may have done so at the end of its last game."""
        return not (child.broken_limit or (self._is_imported and self._is_measured))

    def _allow(self, seconds: float) -> None:
        """Start the time within which `_receive` waits."""
        self._deadline = time.monotonic() + seconds + LAG_SECONDS if self._has_clock else inf

    def _receive(self, child: Child) -> bytes | None:
        return child.receive(self._deadline)

    def _ask(self, child: Child, turn: YourTurn, question: bytes) -> Answer | None:
        """Return the answer, or None if the process exits or the time runs out first."""
        child.start_turn()
        child.send(question)
        while (line := self._receive(child)) is not None:
            if answer := _read_answer(line, turn):
                return answer
            child.log(line)
        return None

    def _finish(self, child: Child, notice: bytes) -> bool:
        """Send the game's last notice. Return False if a Python bot does not get through it."""
        child.start_turn()
        child.send(notice + b"\n" + READY if self._is_imported else notice)
        self._allow(GAME_OVER_SECONDS)
        is_ready = not self._is_imported or self._receive(child) is not None
        child.end_turn()
        return is_ready

    def _conclude(self, child: Child, turn: YourTurn, answer: Answer | None) -> Answer:
        if answer is not None:
            child.end_turn()
            return answer
        self._child = None
        if child.has_exited:
            status = child.stop(EXIT_SECONDS)
            printed = child.last_error
            last = f", after printing: {printed}" if printed else ""
            hint = _MUST_KEEP_READING if status == 0 and not self._is_imported else ""
            return breach(turn, CRASH, f"the bot exited with status {status}{last}{hint}")
        reason = self._where(child, turn) if self._is_imported else self._why_silent(child)
        child.stop(0)
        return breach(turn, TIMEOUT, reason)

    def _where(self, child: Child, turn: YourTurn) -> str:
        child.send(WHERE)
        answer = _read_answer(child.receive(time.monotonic() + self._where_seconds()) or b"", turn)
        if isinstance(answer, ReportBreach) and answer.contract == TIMEOUT:
            return answer.message
        return NO_MOVE

    def _where_seconds(self) -> float:
        return WHERE_SECONDS

    def _why_silent(self, child: Child) -> str:
        flush = "if it printed its answer, it must end the line and flush standard output"
        if last := printable(child.last_output, 80):
            return f"{NO_MOVE}; its last line was {last}, but {_EXAMPLE}; {flush}"
        return f"{NO_MOVE}; {flush}"

    def _with_view(self, news: NewsT) -> NewsT:
        if self._is_imported:
            return news
        self._builder = ViewBuilder.follow(self._builder, news)
        return msgspec.structs.replace(news, view=self._builder.view)


def _read_answer(line: bytes, turn: YourTurn) -> Answer | None:
    """Return None if the line is not an answer to this turn. Unknown fields are ignored."""
    try:
        fields = _objects.decode(line)
    except (ValueError, RecursionError):
        return None
    if fields.get("turn") not in (None, turn.turn):
        return None
    match {"type": "play"} | fields:
        case {"type": "play", "move": str(move)} if len(move) <= MAX_MOVE:
            return Play(game_id=turn.game_id, turn=turn.turn, move=move)
        case {"type": "play", "move": _}:
            shown = printable(line.decode(errors="replace").strip(), 80)
            return breach(turn, MALFORMED, f"the move in {shown} is not a short text; {_EXAMPLE}")
        case {"type": "play" | "report_breach", "contract": str(code), "message": str(message)}:
            return breach(turn, code, message)
    return None
