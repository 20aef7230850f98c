"""One table as one account hears of it, passed on to all the tabs that show it."""

import time
from collections import deque
from collections.abc import Callable
from typing import Final

from parlour._hall import routes, wire
from parlour.messages import Message
from parlour.messages.catalogue import Notice
from parlour.messages.games import MoveRefused, News, Play, Sync, YourTurn, YouWereEjected
from parlour.messages.tables import ChatLine, Said, Table, TableChanged, TableFound
from parlour_web.protocol import Chat, Move, Refusal, Seating
from parlour_web.showing import Showing
from parlour_web.tab import Tab

CHAT_LINES: Final = 50


class Feed:
    def __init__(self, table: Table, send: Callable[[Message, str], None]) -> None:
        self.table = table
        self.tabs: set[Tab] = set()
        self.last_shown = time.monotonic()
        self._send = send
        self._chat: deque[ChatLine] = deque(maxlen=CHAT_LINES)
        self._showing: Showing | None = None
        self._answer: Play | None = None

    def admit(self, tab: Tab) -> None:
        self.tabs.add(tab)
        self.last_shown = time.monotonic()
        tab.send(Seating(table=self.table))
        tab.send(Chat(lines=list(self._chat)))
        if self._showing is not None:
            tab.send(self._showing.so_far(time.monotonic()))
        self.catch_up()

    def has_game(self, game_id: str) -> bool:
        return game_id in (self.table.game_id, self._showing and self._showing.game_id)

    def hear(self, notice: Notice) -> None:
        match notice:
            case TableFound():
                self._see_table(notice.table)
                self._see_chat(notice.chat)
            case TableChanged():
                self._see_table(notice.table)
            case Said():
                self._see_chat([notice.line])
            case News():
                self._see_news(notice)
            case MoveRefused():
                self._answer = None
                self._tell(Refusal(message=notice.message))
            case YouWereEjected():
                self._tell(Refusal(message=f"You were ejected: {notice.message}"))

    def catch_up(self) -> None:
        """Ask for whatever a lost message may have held."""
        game_id, showing = self.table.game_id, self._showing
        if game_id is None:
            return
        if showing is None or showing.game_id != game_id:
            self._send(Sync(game_id=game_id), routes.TABLES)
        elif showing.outcome is None:
            self._send(Sync(game_id=game_id, since=showing.seen), routes.TABLES)

    def play(self, order: Move) -> None:
        asked = self._showing.asked if self._showing else None
        if asked is not None and asked.turn == order.turn:
            self._answer = Play(game_id=asked.game_id, turn=asked.turn, move=order.move)
            self._send(self._answer, asked.answer_to)

    def objection_to(self, move: str) -> str | None:
        return self._showing.objection_to(move) if self._showing else None

    def _see_table(self, table: Table) -> None:
        if table.version > self.table.version:
            before, self.table = self.table, table
            self._tell(Seating(table=table))
            if table.game_id != before.game_id:
                self.catch_up()

    def _see_chat(self, lines: list[ChatLine]) -> None:
        known = {line.number: line for line in self._chat}
        if new := [line for line in lines if line.number not in known]:
            known |= {line.number: line for line in new}
            self._chat = deque((known[number] for number in sorted(known)), maxlen=CHAT_LINES)
            self._tell(Chat(lines=new))

    def _see_news(self, news: News) -> None:
        showing = self._showing
        if showing is None or (showing.game_id, showing.seat) != (news.game_id, news.seat):
            if news.setup is None:
                self._send(Sync(game_id=news.game_id), routes.TABLES)
                return
            showing = self._showing = Showing(news.game_id, news.seat, news.setup)
        if news.first > showing.seen:
            self.catch_up()
        elif progress := showing.take(news, time.monotonic()):
            self._tell(progress)
            if isinstance(news, YourTurn):
                self._answer_again(news)

    def _answer_again(self, asked: YourTurn) -> None:
        answer = self._answer
        if answer is not None and (answer.game_id, answer.turn) == (asked.game_id, asked.turn):
            self._send(answer, asked.answer_to)

    def _tell(self, message: Message) -> None:
        encoded = wire.encode(message)
        for tab in self.tabs:
            tab.send_encoded(encoded)
