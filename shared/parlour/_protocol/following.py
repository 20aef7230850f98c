"""Following one game from one seat, however messages are lost or repeated. No I/O."""

from collections.abc import Callable
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from parlour._protocol.routes import TABLES
from parlour.messages import Message
from parlour.messages.games import GameEnded, News, Play, ReportBreach, Sync, YourTurn

NewsT = TypeVar("NewsT", bound=News)
Send: TypeAlias = Callable[[Message, str], None]
"""Publishes a message with a routing key."""


class Update(Struct, Generic[NewsT], gc=False):
    news: NewsT
    """The message, without the events that had arrived before."""
    is_repeat: bool
    """True if nothing in it is new but the time left."""


class GameFollower:
    """Drops repeated events, asks for missing ones, and answers a repeated turn as before."""

    def __init__(self, game_id: str, seat: int | None, send: Send) -> None:
        self.game_id = game_id
        self.seat = seat
        self.known = 0
        """How many events have arrived."""
        self.turn: YourTurn | None = None
        """The open turn, whether or not it has been answered."""
        self.answer: Play | ReportBreach | None = None
        self.is_over = False
        self._send = send

    def follows(self, news: News) -> bool:
        return (news.game_id, news.seat) == (self.game_id, self.seat)

    def take(self, news: NewsT) -> Update[NewsT] | None:
        """Return what is new in a message, or None if it is out of date or comes after a gap."""
        if self.is_over or news.first + len(news.events) < self.known:
            return None
        if news.first > self.known:
            self.catch_up(news.answer_to if isinstance(news, YourTurn) else TABLES)
            return None
        if news.first < self.known:
            events = news.events[self.known - news.first :]
            news = replace(news, first=self.known, events=events, setup=None)
        self.is_over = isinstance(news, GameEnded)
        has_moved_on = bool(news.events) or self.is_over
        if has_moved_on:
            self.known += len(news.events)
            self.close_turn()
        if not isinstance(news, YourTurn):
            return Update(news, not has_moved_on)
        is_repeat, self.turn = self.turn is not None, news
        if self.answer is not None:
            self._send(self.answer, news.answer_to)
        return Update(news, is_repeat)

    def reply(self, answer: Play | ReportBreach) -> None:
        """Send the answer, unless its turn is over."""
        if self.turn is not None and answer.turn == self.turn.turn:
            self.answer = answer
            self._send(answer, self.turn.answer_to)

    def reopen_turn(self) -> None:
        """Forget the answer, which the referee has refused."""
        self.answer = None

    def close_turn(self) -> None:
        self.turn = self.answer = None

    def catch_up(self, to: str = TABLES) -> None:
        """Ask for whatever a lost message may have held."""
        if not self.is_over:
            self._send(Sync(game_id=self.game_id, since=self.known), to)
