"""Plays every seat that an account holds on a hall, however messages are lost or repeated."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Self

import msgspec

from parlour._agent.interface import LastNotice
from parlour._bots.spec import BotSpec
from parlour._bots.starting import agent_maker
from parlour._house.bots import require_kernels
from parlour._protocol.following import GameFollower
from parlour._protocol.violations import TIMEOUT
from parlour._remote.executors import InlineExecutor, executor_for
from parlour.client import Client
from parlour.messages import Error
from parlour.messages.catalogue import Notice
from parlour.messages.games import GameEnded, YourTurn, YouWereEjected
from parlour.messages.tables import Table, TableChanged

SILENCE_SECONDS: Final = 2.5
"""After two such periods with no news, a bot asks about its game, and then ever less often."""


@dataclass
class _Seat:
    """One seat of one game."""

    follower: GameFollower
    executor: InlineExecutor
    house_bot: str | None
    silence: int = 0
    """How many periods of `SILENCE_SECONDS` have ended since its last turn."""


class BotClient:
    """Use it with `async with`. `make_executor` is given the house bot that a turn names."""

    def __init__(
        self,
        url: str,
        make_executor: Callable[[str | None], InlineExecutor],
        watch: Callable[[Notice], None] = lambda _: None,
    ) -> None:
        self.client = Client(url, self._on_notice)
        self._make_executor = make_executor
        self._watch = watch
        self._seats: dict[tuple[str, int | None], _Seat] = {}
        self._executors: list[InlineExecutor] = []
        self._idle: defaultdict[str | None, list[InlineExecutor]] = defaultdict(list)

    @property
    def is_playing(self) -> bool:
        return bool(self._seats)

    async def __aenter__(self) -> Self:
        await self.client.__aenter__()
        self._syncing = asyncio.create_task(self._sync_silent_games())
        return self

    async def __aexit__(self, *_details: object) -> None:
        self._syncing.cancel()
        await self.client.__aexit__()
        for _ in range(100):  # a second for the bots to hear of games that have just ended
            if sum(map(len, self._idle.values())) + len(self._seats) < len(self._executors):
                await asyncio.sleep(0.01)
        for executor in self._executors:
            executor.agent.close()

    def _on_notice(self, notice: Notice) -> None:
        match notice:
            case YourTurn():
                self._on_turn(notice)
            case GameEnded(game_id=game_id, seat=seat):
                held = self._seats.get((game_id, seat))
                if held is not None and (update := held.follower.take(notice)):
                    self._leave((game_id, seat), update.news)
            case YouWereEjected(game_id=game_id, seat=seat):
                if (held := self._seats.get((game_id, seat))) and notice.contract == TIMEOUT:
                    message = held.executor.interrupt() or notice.message
                    notice = msgspec.structs.replace(notice, message=message)
                self._leave((game_id, seat), notice)
            case TableChanged(table=Table(game_id=str(game_id)) as table):
                seat = table.seat_of(self.client.name)
                if seat is not None and table.seats[seat].kind == "abandoned":
                    self._leave((game_id, seat), _lost(game_id, seat, "the seat was given up"))
            case Error(game_id=str(game_id)):
                for key in [key for key in self._seats if key[0] == game_id]:
                    self._leave(key, _lost(game_id, key[1], "the hall has lost it"))
        self._watch(notice)

    def _on_turn(self, turn: YourTurn) -> None:
        key = turn.game_id, turn.seat
        held = self._seats.get(key)
        follower = held.follower if held else GameFollower(*key, self.client.send)
        update = follower.take(turn)
        if update is None:
            return
        if held is None:
            held = _Seat(follower, self._take_executor(turn.house_bot), turn.house_bot)
            self._seats[key] = held
        held.silence = 0
        if not update.is_repeat:
            held.executor.answer(update.news, follower.reply)

    def _take_executor(self, house_bot: str | None) -> InlineExecutor:
        if self._idle[house_bot]:
            return self._idle[house_bot].pop()
        self._executors.append(self._make_executor(house_bot))
        return self._executors[-1]

    def _leave(self, key: tuple[str, int | None], notice: LastNotice) -> None:
        if (held := self._seats.pop(key, None)) is not None:
            executor, idle = held.executor, self._idle[held.house_bot]
            executor.submit(lambda agent: agent.end_game(notice), lambda _: idle.append(executor))

    async def _sync_silent_games(self) -> None:
        while True:
            await asyncio.sleep(SILENCE_SECONDS)
            for held in self._seats.values():
                held.silence += 1
                if held.silence in (2, 4, 8, 16, 32) or held.silence % 64 == 0:
                    held.follower.catch_up()


def connect_bot(
    url: str, spec: BotSpec, watch: Callable[[Notice], None] = lambda _: None
) -> BotClient:
    make_agent = agent_maker(spec)
    house_bot = spec.label if spec.is_house else None
    if house_bot:
        require_kernels(house_bot)
    return BotClient(url, lambda _: executor_for(make_agent(), house_bot), watch)


def _lost(game_id: str, seat: int | None, why: str) -> GameEnded:
    return GameEnded(game_id=game_id, seat=seat, first=0, events=[], scores=[], aborted=why)
