"""Passes one account's messages about a table on to all the tabs that show it."""

import time
from collections import deque
from typing import Final

from msgspec.structs import replace

from parlour import ErrorCode
from parlour._protocol.following import GameFollower, Send
from parlour._protocol.wire import encode_json
from parlour.messages import Error, Message
from parlour.messages.catalogue import Notice
from parlour.messages.games import MoveRefused, News, Play, YouWereEjected
from parlour.messages.tables import ChatLine, Said, Table, TableChanged, TableFound
from parlour_web.gateway.live_game import LiveGame
from parlour_web.gateway.protocol import Chat, Ejection, Move, Refusal, Seating
from parlour_web.gateway.tab import Tab

CHAT_LINES: Final = 50


class TableFeed:
    def __init__(self, table: Table, name: str, send: Send) -> None:
        self.table = table
        self.tabs: set[Tab] = set()
        self.last_shown = time.monotonic()
        self._name = name
        self._seating = Seating(table=table)
        self._send = send
        self._chat: deque[ChatLine] = deque(maxlen=CHAT_LINES)
        self.game: LiveGame | None = None

    def admit(self, tab: Tab) -> None:
        self.tabs.add(tab)
        self.last_shown = time.monotonic()
        tab.send(self._seating)
        tab.send(Chat(lines=list(self._chat)))
        if self.game is not None:
            tab.send(self.game.so_far(time.monotonic()))
        self.catch_up()

    def has_game(self, game_id: str) -> bool:
        return game_id in (self.table.game_id, self.game and self.game.follower.game_id)

    def hear(self, notice: Notice) -> None:
        match notice:
            case TableFound():
                self._see_table(notice.table)
                self._see_chat(notice.chat)
                self._change_seating(
                    program_plays=notice.program_plays,
                    awaited=notice.awaited,
                    declined=notice.declined,
                )
            case Error(code=ErrorCode.UNKNOWN_TABLE) if self._name not in self.table.booted:
                # A private table looks unknown to a booted player, who may have missed being told.
                self._show_table(replace(self.table, booted=[self._name]))
            case Error(code=ErrorCode.FORBIDDEN):
                # The account may no longer watch. Its pages connect again, and are told why.
                self.game = None
                for tab in self.tabs:
                    tab.drop()
            case TableChanged():
                self._see_table(notice.table)
            case Said():
                self._see_chat([notice.line])
            case News() if self._name not in self.table.booted:
                self._see_news(notice)
            case MoveRefused():
                if self.game:
                    self.game.follower.reopen_turn()
                self._tell(Refusal(message=notice.message))
            case YouWereEjected():
                self._tell(Ejection(game_id=notice.game_id, message=notice.message))

    def catch_up(self) -> None:
        """Ask for whatever a lost message may have held."""
        game_id, game = self.table.game_id, self.game
        if game_id is None or self._name in self.table.booted:
            return
        if game is None or game.follower.game_id != game_id:
            GameFollower(game_id, None, self._send).catch_up()
        else:
            game.follower.catch_up()

    def play(self, order: Move) -> None:
        if self.game:
            follower = self.game.follower
            follower.reply(Play(game_id=follower.game_id, turn=order.turn, move=order.move))

    def _change_seating(self, **fields: object) -> None:
        if (seating := replace(self._seating, **fields)) != self._seating:
            self._seating = seating
            self._tell(seating)

    def _see_table(self, table: Table) -> None:
        if table.version > self.table.version:
            self._show_table(table)

    def _show_table(self, table: Table) -> None:
        before, self.table = self.table, table
        self._change_seating(table=table)
        if self._name in table.booted:
            self.game = None
        elif table.game_id != before.game_id:
            self.catch_up()

    def _see_chat(self, lines: list[ChatLine]) -> None:
        known = {line.number: line for line in self._chat}
        if new := [line for line in lines if line.number not in known]:
            known |= {line.number: line for line in new}
            self._chat = deque((known[number] for number in sorted(known)), maxlen=CHAT_LINES)
            self._tell(Chat(lines=new))

    def _see_news(self, news: News) -> None:
        if self.game and self.game.follower.follows(news):
            follower = self.game.follower
        else:
            follower = GameFollower(news.game_id, news.seat, self._send)
        if update := follower.take(news):
            if update.news.setup is not None:
                self.game = LiveGame(follower, update.news.setup)
            if self.game:
                self._tell(self.game.show(update.news, time.monotonic()))

    def _tell(self, message: Message) -> None:
        encoded = encode_json(message)
        for tab in self.tabs:
            tab.send_encoded(encoded)
