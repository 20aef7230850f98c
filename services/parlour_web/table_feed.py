"""Passes one account's messages about a table on to all the tabs that show it."""

import time
from collections import deque
from typing import Final

from parlour._protocol import GameFollower, Send, encode_json
from parlour.messages import Message
from parlour.messages.catalogue import Notice
from parlour.messages.games import MoveRefused, News, Play, YouWereEjected
from parlour.messages.tables import ChatLine, Said, Table, TableChanged, TableFound
from parlour_web.live_game import LiveGame
from parlour_web.protocol import Chat, Move, Refusal, Seating
from parlour_web.tab import Tab

CHAT_LINES: Final = 50


class TableFeed:
    def __init__(self, table: Table, send: Send) -> None:
        self.table = table
        self.tabs: set[Tab] = set()
        self.last_shown = time.monotonic()
        self._send = send
        self._chat: deque[ChatLine] = deque(maxlen=CHAT_LINES)
        self._game: LiveGame | None = None

    def admit(self, tab: Tab) -> None:
        self.tabs.add(tab)
        self.last_shown = time.monotonic()
        tab.send(Seating(table=self.table))
        tab.send(Chat(lines=list(self._chat)))
        if self._game is not None:
            tab.send(self._game.so_far(time.monotonic()))
        self.catch_up()

    def has_game(self, game_id: str) -> bool:
        return game_id in (self.table.game_id, self._game and self._game.follower.game_id)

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
                if self._game:
                    self._game.follower.reopen_turn()
                self._tell(Refusal(message=notice.message))
            case YouWereEjected():
                self._tell(Refusal(message=f"You were ejected: {notice.message}"))

    def catch_up(self) -> None:
        """Ask for whatever a lost message may have held."""
        game_id, game = self.table.game_id, self._game
        if game_id is None:
            return
        if game is None or game.follower.game_id != game_id:
            GameFollower(game_id, None, self._send).catch_up()
        else:
            game.follower.catch_up()

    def play(self, order: Move) -> None:
        if self._game:
            follower = self._game.follower
            follower.reply(Play(game_id=follower.game_id, turn=order.turn, move=order.move))

    def objection_to(self, move: str) -> str | None:
        return self._game.objection_to(move) if self._game else None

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
        if self._game and self._game.follower.follows(news):
            follower = self._game.follower
        else:
            follower = GameFollower(news.game_id, news.seat, self._send)
        if update := follower.take(news):
            if update.news.setup is not None:
                self._game = LiveGame(follower, update.news.setup)
            if self._game:
                self._tell(self._game.show(update.news, time.monotonic()))

    def _tell(self, message: Message) -> None:
        encoded = encode_json(message)
        for tab in self.tabs:
            tab.send_encoded(encoded)
