"""A seat at one of the runner's games whose bot is connected to the hall, and not handed in."""

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Final

from msgspec.structs import replace

from parlour._agent.interface import NO_MOVE, Answer, LastNotice, breach
from parlour._protocol.violations import TIMEOUT
from parlour.messages.games import GameNotice, Sync, YourTurn
from parlour_runner.worker_messages import FromPlayer, Order

REPEAT_SECONDS: Final = 2.0
NETWORK_SECONDS: Final = 0.1


class ConnectedSeat:
    def __init__(
        self,
        player: str,
        order: Order,
        send: Callable[[str, GameNotice], None],
        received: SimpleQueue[Order | FromPlayer],
    ) -> None:
        self._player, self._order = player, order
        self._send, self._received = send, received
        self._turns: list[YourTurn] = []

    def answer(self, turn: YourTurn) -> Answer:
        self._turns.append(turn)
        asked = replace(turn, game_id=self._order.alias, answer_to=self._order.answer_to)
        deadline, repeat_at = time.monotonic() + turn.time_left + NETWORK_SECONDS, 0.0
        while (now := time.monotonic()) < deadline:
            if now >= repeat_at:
                self._send(self._player, replace(asked, time_left=round(deadline - now, 3)))
                repeat_at = now + REPEAT_SECONDS
            with suppress(Empty):
                line = self._received.get(timeout=min(repeat_at, deadline) - now)
                if not isinstance(line, FromPlayer) or line.player != self._player:
                    continue
                if not isinstance(line.message, Sync):
                    if line.message.turn == turn.turn:
                        return line.message
                elif asked.first:
                    asked, repeat_at = self._from_the_start(asked), 0.0
        return breach(turn, TIMEOUT, NO_MOVE)

    def end_game(self, notice: LastNotice) -> None:
        self._send(self._player, replace(notice, game_id=self._order.alias))

    def close(self) -> None:
        pass

    def _from_the_start(self, turn: YourTurn) -> YourTurn:
        events = [event for it in self._turns for event in it.events]
        return replace(turn, first=0, events=events, setup=self._turns[0].setup)
