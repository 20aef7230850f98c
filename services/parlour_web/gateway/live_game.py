"""One game as one viewer has seen it so far. No I/O."""

from collections import deque
from random import Random
from typing import Any, Final

from msgspec.structs import replace

from parlour import CHANCE, OVER, Ejected, Event, GameResult, IllegalMove, Moved, Turn, find_game
from parlour._protocol.following import GameFollower
from parlour._protocol.view_builder import ViewBuilder
from parlour.messages.games import EventsHappened, GameEnded, News, Setup, YourTurn
from parlour_web.frames import Frame, FrameBuilder
from parlour_web.gateway.protocol import OpenTurn, PastDeal, Progress, Refusal

RECENT_LINES: Final = 80
"""How many log lines a page gets when it opens. More events than this are not animated."""


class LiveGame:
    def __init__(self, follower: GameFollower, setup: Setup) -> None:
        self.follower = follower
        self.result: GameResult | None = None
        self._setup = setup
        self._builder = ViewBuilder(setup, follower.seat)
        self._frames = FrameBuilder(setup.game, self._builder.view, setup.players)
        self._lines: deque[Frame] = deque(maxlen=RECENT_LINES)
        self._deals: dict[int, PastDeal] = {}
        self._last_scored = -1
        self._missed: list[Frame] = []
        self._ejected: dict[int, str] = {}
        self._substituted = [0] * len(setup.players)
        self._actor = CHANCE
        self._deadline = 0.0

    def show(self, news: News, now: float) -> Progress:
        """Apply news that the follower has accepted, and return what to tell the pages."""
        events = self._builder.read(news.events)
        self._frames.mark_moves(news.timed_out, news.by_substitute)
        frames: deque[Frame] = deque(map(self._next_frame, events), maxlen=RECENT_LINES)
        match news:
            case YourTurn():
                self._actor, self._deadline = news.seat, now + news.time_left
            case EventsHappened():
                self._actor, self._deadline = news.actor, now + news.time_left
            case GameEnded():
                self._actor, self.result = OVER, news.result
        # Whoever arrives is shown the present, not how it came about.
        if news.first == 0 or len(events) > RECENT_LINES:
            return self.so_far(now)
        return self._progress(list(frames), now)

    def so_far(self, now: float) -> Progress:
        """Return the whole game so far, for a page that has seen nothing yet."""
        *earlier, last = self._lines or [None]
        progress = self._progress([self._frames.whole_frame(last)] if last else [], now)
        scored = (_sheet_line(deal.frame) for deal in self._deals.values())
        sheet = [line for line in scored if last and line.number < last.number]
        return replace(progress, earlier=list(filter(None, earlier)), sheet=sheet)

    def past_deal(self, number: int) -> PastDeal | None:
        """Return the deal that was scored by the event with this number."""
        return self._deals.get(number)

    def open_turn(self, number: int) -> Turn[Any] | None:
        """Return the turn if it is open, with its own copy of the view."""
        asked = self.follower.turn
        return Turn(asked, self._builder.copy()) if asked and asked.turn == number else None

    def objection_to(self, move: str) -> Refusal | None:
        """Say why a move is illegal. Only the mover's cards matter, so the others are guessed."""
        if self.follower.turn is None:
            return Refusal(message="It is not your turn.")
        try:
            self._frames.view.imagine(Random(0)).check(move)
        except IllegalMove as error:
            rule = find_game(self._setup.game).contracts.get(error.code)
            return Refusal(message=error.message, rule=rule)
        return None

    def _next_frame(self, event: Event) -> Frame:
        frame = self._frames.next_frame(event)
        self._lines.append(line := replace(frame, changes={}))
        if frame.scores is not None:
            lines = [old for old in self._lines if old.number > self._last_scored]
            self._deals[frame.number] = PastDeal(frame=self._frames.whole_frame(frame), lines=lines)
            self._last_scored = frame.number
        if isinstance(event, Ejected):
            self._ejected[event.seat] = event.contract
        if isinstance(event, Moved) and frame.made_by:
            self._substituted[event.seat] += 1
        if isinstance(event, Moved) and event.seat == self.follower.seat:
            same_turn = [old for old in self._missed if old.misses_left == line.misses_left]
            self._missed = [*same_turn, line] if line.misses_left else []
        return frame

    def _progress(self, frames: list[Frame], now: float) -> Progress:
        asked = self.follower.turn
        return Progress(
            game_id=self.follower.game_id,
            seat=self.follower.seat,
            players=self._setup.players,
            frames=frames,
            ejected=self._ejected,
            missed=self._missed,
            substituted=self._substituted,
            actor=self._actor,
            time_left=round(max(0.0, self._deadline - now), 1),
            turn=OpenTurn(asked.turn, asked.prompt, list(asked.legal)) if asked else None,
            result=self.result,
        )


def _sheet_line(whole: Frame) -> Frame:
    """Keep only the view's fields that can label the line, such as the number of the deal."""
    labels = {name: value for name, value in whole.changes.items() if isinstance(value, int | str)}
    return replace(whole, changes=labels)
