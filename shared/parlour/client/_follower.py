"""One account's share of a table's games, however messages are lost or repeated."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from parlour._hall.routes import TABLES
from parlour.errors import ParlourError
from parlour.messages import Message
from parlour.messages.games import GameEnded, GameNotice, MoveRefused, News, Play, Sync, YourTurn

NewsT = TypeVar("NewsT", bound=News)


def news_after(news: NewsT, known: int) -> NewsT:
    """The message without the first `known` events of its game."""
    if news.first >= known:
        return news
    events = news.events[known - news.first :]
    return msgspec.structs.replace(news, first=known, events=events, setup=None)


def split_game_id(game_id: str) -> tuple[str, int]:
    """A game's table and its number there."""
    table, _, number = game_id.rpartition("-")
    return table, int(number) if number.isdecimal() else 0


class Follower:
    def __init__(self, send: Callable[[Message, str], None]) -> None:
        self.game_id = ""
        self.events: list[Any] = []
        self.is_over = False
        self._send = send
        self._seat: int | None = None
        self._turn: YourTurn | None = None
        self._answer: Play | None = None

    @property
    def turn(self) -> YourTurn | None:
        return None if self._answer else self._turn

    def play(self, move: str) -> None:
        if self.turn is None:
            raise ParlourError("not-your-turn", "no turn of yours is open")
        turn = self.turn
        self._answer = Play(game_id=turn.game_id, turn=turn.turn, move=move)
        self._send(self._answer, turn.answer_to)

    def catch_up(self, game_id: str) -> None:
        if game_id != self.game_id:
            self._send(Sync(game_id=game_id), TABLES)
        elif not self.is_over:
            self._send(Sync(game_id=game_id, since=len(self.events)), TABLES)

    def follow(self, notice: GameNotice) -> GameNotice | None:
        """What is new in a message, if anything is."""
        if split_game_id(notice.game_id)[1] < split_game_id(self.game_id)[1]:
            return None
        if not isinstance(notice, News):
            self._turn = self._turn if isinstance(notice, MoveRefused) else None
            self._answer = None
            return notice
        is_new = (notice.game_id, notice.seat) != (self.game_id, self._seat)
        known = 0 if is_new else len(self.events)
        if notice.first > known:
            self._send(Sync(game_id=notice.game_id, since=known), TABLES)
            return None
        if is_new:
            self.game_id, self._seat, self.is_over = notice.game_id, notice.seat, False
        elif self.is_over:
            return None
        news = news_after(notice, known)
        self.events = [*self.events[:known], *news.events]
        self.is_over = isinstance(news, GameEnded)
        if is_new or news.events or self.is_over:
            self._turn = self._answer = None
        elif not isinstance(news, YourTurn) or news.turn < known:
            return None
        if isinstance(news, YourTurn):
            is_repeat, self._turn = self._turn is not None, news
            if self._answer is not None:
                self._send(self._answer, news.answer_to)
            return None if is_repeat else news
        return news
