"""One game as one viewer has seen it so far. No I/O."""

from collections import deque
from random import Random
from typing import Final

from parlour._protocol import GameFollower
from parlour._view_builder import ViewBuilder
from parlour.errors import IllegalMove
from parlour.events import Ejected, Event
from parlour.game import CHANCE, OVER
from parlour.messages.games import EventsHappened, GameEnded, News, Setup, YourTurn
from parlour.results import GameResult
from parlour_web.frames import Frame, FrameBuilder
from parlour_web.protocol import LogLine, OpenTurn, Progress

RECENT_LINES: Final = 80
"""The log lines that a page gets when it opens. More events at once are not animated."""


class LiveGame:
    def __init__(self, follower: GameFollower, setup: Setup) -> None:
        self.follower = follower
        self.result: GameResult | None = None
        self._setup = setup
        self._builder = ViewBuilder(setup, follower.seat)
        self._frames = FrameBuilder(setup.game, self._builder.view)
        self._lines: deque[LogLine] = deque(maxlen=RECENT_LINES)
        self._ejected: list[int] = []
        self._last: Event | None = None
        self._actor = CHANCE
        self._deadline = 0.0

    def show(self, news: News, now: float) -> Progress:
        """Take in what the follower has let through, and return what to tell the pages."""
        events = self._builder.read(news.events)
        frames: deque[Frame] = deque(map(self._next_frame, events), maxlen=RECENT_LINES)
        match news:
            case YourTurn():
                self._actor, self._deadline = news.seat, now + news.time_left
            case EventsHappened():
                self._actor, self._deadline = news.actor, now + news.time_left
            case GameEnded():
                self._actor, self.result = OVER, news.result
        if len(events) > RECENT_LINES:
            return self.so_far(now)
        return self._progress(list(frames), [] if news.first == 0 else None, now)

    def so_far(self, now: float) -> Progress:
        """For a page that has seen nothing yet."""
        frames = [self._frames.whole_frame(self._last)] if self._last else []
        return self._progress(frames, list(self._lines)[:-1], now)

    def objection_to(self, move: str) -> str | None:
        """The rules judge a move by the mover's own cards, so any guess at the rest will do."""
        if self.follower.turn is None:
            return "It is not your turn."
        try:
            self._frames.view.imagine(Random(0)).check(move)
        except IllegalMove as error:
            return error.message
        return None

    def _next_frame(self, event: Event) -> Frame:
        frame, self._last = self._frames.next_frame(event), event
        self._lines.append(LogLine(frame.says, frame.milestone))
        if isinstance(event, Ejected):
            self._ejected.append(event.seat)
        return frame

    def _progress(self, frames: list[Frame], earlier: list[LogLine] | None, now: float) -> Progress:
        asked = self.follower.turn
        return Progress(
            game_id=self.follower.game_id,
            seat=self.follower.seat,
            players=self._setup.players,
            earlier=earlier,
            frames=frames,
            ejected=self._ejected,
            actor=self._actor,
            time_left=round(max(0.0, self._deadline - now), 1),
            turn=OpenTurn(asked.turn, asked.prompt, list(asked.legal)) if asked else None,
            result=self.result,
        )
