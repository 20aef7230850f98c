"""One game as one viewer has seen it so far. No I/O."""

from collections import deque
from datetime import UTC, datetime
from random import Random
from typing import Final

from parlour._witness import Witness
from parlour.errors import IllegalMove
from parlour.events import Ejected, Event
from parlour.game import CHANCE, OVER
from parlour.messages.games import EventsHappened, GameEnded, News, Setup, YourTurn
from parlour.record import Ejection, Record
from parlour_web.frames import Camera, Frame
from parlour_web.protocol import OpenTurn, Outcome, Progress, Remark

RECALLED: Final = 80
"""The sentences that a page gets when it arrives. More events at once than this are not played."""


class Showing:
    def __init__(self, game_id: str, seat: int | None, setup: Setup) -> None:
        self.game_id = game_id
        self.seat = seat
        self.seen = 0
        self.asked: YourTurn | None = None
        self.outcome: Outcome | None = None
        self._setup = setup
        self._witness = Witness(setup, seat)
        self._camera = Camera(setup.game, self._witness.view)
        self._remarks: deque[Remark] = deque(maxlen=RECALLED)
        self._ejections: list[Ejection] = []
        self._last: Event | None = None
        self._actor = CHANCE
        self._deadline = 0.0

    def take(self, news: News, now: float) -> Progress | None:
        """`news` leaves no gap. Returns what to tell the pages, unless it was old."""
        if self.outcome or news.first + len(news.events) < self.seen:
            return None
        is_first = self.seen == 0
        events = self._witness.read(news.events[self.seen - news.first :])
        self.seen = news.first + len(news.events)
        frames: deque[Frame] = deque(map(self._shoot, events), maxlen=RECALLED)
        if frames:
            self.asked = None
        match news:
            case YourTurn():
                self.asked, self._actor, self._deadline = news, news.seat, now + news.time_left
            case EventsHappened():
                self._actor, self._deadline = news.actor, now + news.time_left
            case GameEnded():
                self.asked, self._actor, self.outcome = None, OVER, self._outcome(news)
        if len(events) > RECALLED:
            return self.so_far(now)
        return self._progress(list(frames), [] if is_first else None, now)

    def so_far(self, now: float) -> Progress:
        """For a page that has seen nothing yet."""
        frames = [self._camera.still(self._last)] if self._last else []
        return self._progress(frames, list(self._remarks)[:-1], now)

    def objection_to(self, move: str) -> str | None:
        """The rules judge a move by the mover's own cards, so any guess at the rest will do."""
        if self.asked is None:
            return "It is not your turn."
        try:
            self._camera.view.imagine(Random(0)).check(move)
        except IllegalMove as error:
            return error.message
        return None

    def _shoot(self, event: Event) -> Frame:
        frame, self._last = self._camera.shoot(event), event
        self._remarks.append(Remark(frame.says, frame.milestone))
        if isinstance(event, Ejected):
            self._ejections.append(Ejection(event.seat, event.contract, ""))
        return frame

    def _progress(self, frames: list[Frame], earlier: list[Remark] | None, now: float) -> Progress:
        asked = self.asked
        return Progress(
            game_id=self.game_id,
            seat=self.seat,
            players=self._setup.players,
            earlier=earlier,
            frames=frames,
            ejected=[ejection.seat for ejection in self._ejections],
            actor=self._actor,
            time_left=round(max(0.0, self._deadline - now), 1),
            turn=OpenTurn(asked.turn, asked.prompt, list(asked.legal)) if asked else None,
            outcome=self.outcome,
        )

    def _outcome(self, end: GameEnded) -> Outcome:
        ranked = Record(
            id=self.game_id,
            game=self._setup.game,
            options=self._setup.options,
            players=self._setup.players,
            scores=end.scores,
            ejections=self._ejections,
            substituted=[],
            started=datetime.now(UTC),
            thinking_ms=[],
            events=[],
        )
        return Outcome(end.scores, ranked.places(), end.aborted)
