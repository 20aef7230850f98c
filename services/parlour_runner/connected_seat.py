"""A seat at one of the runner's games whose bot is connected to the hall, and not handed in."""

import time
from contextlib import suppress
from queue import Empty
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour._agent.interface import NO_MOVE, Answer, LastNotice, breach
from parlour._embedded.worker_process import Parent
from parlour._protocol.violations import TIMEOUT
from parlour.messages.games import GameCommand, GameNotice, Sync, YourTurn

REPEAT_SECONDS: Final = 2.0
NETWORK_SECONDS: Final = 0.1


class FromPlayer(NamedTuple):
    player: str
    message: GameCommand


class ToPlayer(NamedTuple):
    player: str
    notice: GameNotice


class ConnectedSeat:
    """The runner passes the messages between this seat, in a worker, and its bot."""

    def __init__(self, player: str, alias: str, answer_to: str, runner: Parent) -> None:
        self._player, self._alias, self._answer_to = player, alias, answer_to
        self._runner = runner
        self._turns: list[YourTurn] = []

    def answer(self, turn: YourTurn) -> Answer:
        self._turns.append(turn)
        asked = replace(turn, game_id=self._alias, answer_to=self._answer_to)
        deadline, repeat_at = time.monotonic() + turn.time_left + NETWORK_SECONDS, 0.0
        while (now := time.monotonic()) < deadline:
            if now >= repeat_at:
                self._send(replace(asked, time_left=round(deadline - now, 3)))
                repeat_at = now + REPEAT_SECONDS
            with suppress(Empty):
                line = self._runner.received.get(timeout=min(repeat_at, deadline) - now)
                if not isinstance(line, FromPlayer) or line.player != self._player:
                    continue
                if not isinstance(line.message, Sync):
                    if line.message.turn == turn.turn:
                        return line.message
                elif asked.first:
                    asked, repeat_at = self._from_the_start(asked), 0.0
        return breach(turn, TIMEOUT, NO_MOVE)

    def end_game(self, notice: LastNotice) -> None:
        self._send(replace(notice, game_id=self._alias))

    def close(self) -> None:
        pass

    def _send(self, notice: GameNotice) -> None:
        self._runner.send(ToPlayer(self._player, notice))

    def _from_the_start(self, turn: YourTurn) -> YourTurn:
        events = [event for earlier in self._turns for event in earlier.events]
        return replace(turn, first=0, events=events, setup=self._turns[0].setup)
