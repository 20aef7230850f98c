"""Plays every seat that an account holds on a hall, however messages are lost or repeated."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Self

from parlour._agents.agent import Answer, Farewell
from parlour._agents.lanes import Lane
from parlour.client import Client
from parlour.client._follower import NewsT, news_after
from parlour.messages import Error
from parlour.messages.catalogue import Notice
from parlour.messages.games import GameEnded, Sync, YourTurn, YouWereEjected
from parlour.messages.tables import Table, TableChanged

SILENCE: Final = 2.5
"""The hall is asked after a game that is silent for twice as many seconds, and then less often."""


@dataclass
class _Chair:
    """One seat of one game."""

    lane: Lane
    kind: str | None
    known: int = 0
    """How many events the agent has been given."""
    turn: int = -1
    answer_to: str = ""
    answer: Answer | None = None
    silence: int = 0
    """How many periods of `SILENCE` have ended since its last turn."""

    def news_in(self, news: NewsT) -> NewsT:
        news = news_after(news, self.known)
        self.known += len(news.events)
        return news


class Runner:
    """Use it with `async with`. `make_lane` is given the house bot that a turn names, if any."""

    def __init__(
        self,
        url: str,
        make_lane: Callable[[str | None], Lane],
        watch: Callable[[Notice], None] = lambda _: None,
    ) -> None:
        self.client = Client(url, self._on_notice)
        self._make_lane = make_lane
        self._watch = watch
        self._chairs: dict[tuple[str, int | None], _Chair] = {}
        self._lanes: list[Lane] = []
        self._idle: defaultdict[str | None, list[Lane]] = defaultdict(list)

    @property
    def is_playing(self) -> bool:
        return bool(self._chairs)

    async def __aenter__(self) -> Self:
        await self.client.__aenter__()
        self._asking = asyncio.create_task(self._ask_after_silent_games())
        return self

    async def __aexit__(self, *_details: object) -> None:
        self._asking.cancel()
        await self.client.__aexit__()
        for _ in range(100):  # a second for the bots to hear of games that have just ended
            if sum(map(len, self._idle.values())) + len(self._chairs) < len(self._lanes):
                await asyncio.sleep(0.01)
        for lane in self._lanes:
            lane.agent.close()

    def _on_notice(self, notice: Notice) -> None:
        match notice:
            case YourTurn():
                self._on_turn(notice)
            case GameEnded(game_id=game_id, seat=seat):
                chair = self._chairs.get((game_id, seat))
                if chair is not None and notice.first > chair.known:
                    self.client.send(Sync(game_id=game_id, since=chair.known))
                    return
                self._leave((game_id, seat), chair.news_in(notice) if chair else notice)
            case YouWereEjected(game_id=game_id, seat=seat):
                self._leave((game_id, seat), notice)
            case TableChanged(table=Table(game_id=str(game_id)) as table):
                seat = table.seat_of(self.client.name)
                if seat is not None and table.seats[seat].kind == "abandoned":
                    self._leave((game_id, seat), _lost(game_id, seat, "the seat was given up"))
            case Error(game_id=str(game_id)):
                for key in [key for key in self._chairs if key[0] == game_id]:
                    self._leave(key, _lost(game_id, key[1], "the hall has lost it"))
        self._watch(notice)

    def _on_turn(self, turn: YourTurn) -> None:
        key = turn.game_id, turn.seat
        chair = self._chairs.get(key)
        if turn.first > (chair.known if chair else 0):
            self.client.send(
                Sync(game_id=turn.game_id, since=chair.known if chair else 0), turn.answer_to
            )
            return
        if chair is None:
            chair = self._chairs[key] = _Chair(self._take_lane(turn.house_bot), turn.house_bot)
        chair.silence = 0
        if turn.turn < chair.turn:
            return
        chair.answer_to = turn.answer_to
        if turn.turn > chair.turn:
            chair.turn, chair.answer, fresh = turn.turn, None, chair.news_in(turn)
            chair.lane.submit(lambda agent: agent.answer(fresh), lambda it: self._answer(chair, it))
        elif chair.answer is not None:
            self._answer(chair, chair.answer)

    def _answer(self, chair: _Chair, answer: Answer) -> None:
        if answer.turn == chair.turn:
            chair.answer = answer
            self.client.send(answer, chair.answer_to)

    def _take_lane(self, kind: str | None) -> Lane:
        if self._idle[kind]:
            return self._idle[kind].pop()
        self._lanes.append(self._make_lane(kind))
        return self._lanes[-1]

    def _leave(self, key: tuple[str, int | None], farewell: Farewell) -> None:
        if (chair := self._chairs.pop(key, None)) is not None:
            lane, idle = chair.lane, self._idle[chair.kind]
            lane.submit(lambda agent: agent.dismiss(farewell), lambda _: idle.append(lane))

    async def _ask_after_silent_games(self) -> None:
        while True:
            await asyncio.sleep(SILENCE)
            for (game_id, _), chair in self._chairs.items():
                chair.silence += 1
                if chair.silence in (2, 4, 8, 16, 32) or chair.silence % 64 == 0:
                    self.client.send(Sync(game_id=game_id, since=chair.known))


def _lost(game_id: str, seat: int | None, why: str) -> GameEnded:
    return GameEnded(game_id=game_id, seat=seat, first=0, events=[], scores=[], aborted=why)
