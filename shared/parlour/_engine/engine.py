"""The service that puts the referee behind the broker, for any game."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

import msgspec
import structlog

from parlour._amqp.bus import Delivery
from parlour._engine.house_games import HouseGames
from parlour._engine.owned_games import OwnedGames
from parlour._engine.steps import Steps
from parlour._engine.timekeeper import TICK_SECONDS, TickStatus, Timekeeper
from parlour._protocol.internal_messages import Adopt, EngineMessage, RelayedSync, Tick, Wake
from parlour._protocol.names import HALL, account_of
from parlour._protocol.routes import to_service
from parlour._referee.journal import Seating
from parlour._referee.referee import Referee
from parlour._service.fair_queue import FairQueue
from parlour._service.intake import Received
from parlour._service.logs import fault_location
from parlour._service.loop import Service
from parlour._service.metrics import GAMES_IN_PLAY, MOVES
from parlour._service.settings import Settings
from parlour._service.wiring import Replica, wire_replica
from parlour._store.committer import Change, Committer
from parlour._store.stored_games import owed_key, owners_key
from parlour.errors import ParlourError
from parlour.messages.games import GameCommand, Play, ReportBreach, Sync
from parlour.messages.operations import Vitals

ORPHAN_SCAN_SECONDS: Final = 5.0
"""The time between two scans for games without an owner. A replica's death starts one at once."""
MOVE_SECONDS: Final = 0.001
"""The time that one cycle spends on moves before it checks whether a commit can be published."""
COMMIT_SECONDS: Final = 0.004
"""When many games are in play, commits are kept this far apart, since each has a fixed cost."""
CROWD: Final = 50
"""While fewer games than this are in play, each move is committed at once."""
MAX_ANSWERS: Final = 20
"""How many answers to one turn may wait. A lenient table lets a player try again."""

log = structlog.get_logger()


async def serve_engine(name: str, settings: Settings) -> None:
    await Engine(wire_replica(name, settings, is_public=False)).run()


class Engine(Service):
    decoder = msgspec.json.Decoder(GameCommand | EngineMessage)
    cycle_seconds = 0.001

    def __init__(self, replica: Replica) -> None:
        super().__init__(replica)
        self.intake.on_unreadable = self._on_unreadable
        self._owned = OwnedGames(self.store, self.name, self.replica)
        self._steps = Steps(self._owned, Committer(self.store.url), self.bus)
        self._steps.on_outcome = self.wake
        self._house = HouseGames()
        self._time = Timekeeper()
        self._answers: FairQueue[tuple[str, str, Play | ReportBreach, float]] = FairQueue(
            self.intake.usage, for_moves=True
        )
        self._answered: dict[str, int] = {}
        """How many answers wait for each game. Such a game does not run out of time."""
        self._ticks: list[float] = []
        self._adopting: asyncio.Task[list[tuple[str, Referee]]] | None = None
        self._replicas: set[str] = set()
        self._next_scan = self._next_commit = 0.0
        self._commit_alarm: asyncio.TimerHandle | None = None
        self._is_owed = False
        self._connections = 1
        self._moves = 0
        self._counting_since = time.monotonic()

    async def run(self) -> None:
        ticking = asyncio.create_task(self._send_ticks())
        try:
            await super().run()
        finally:
            ticking.cancel()

    def receive(self, delivery: Delivery, item: msgspec.Raw) -> None:
        match message := self.intake.read(delivery, item):
            case Play() | ReportBreach():
                self._on_answer(delivery, message)
            case Sync() if message.game_id in self._owned.games:
                self.intake.enqueue(delivery, item)
            case Sync():
                self.intake.flood_meter.charge_dropped(delivery.sender, delivery.arrived, 1)
            case RelayedSync() if message.sync.game_id in self._owned.games:
                self.intake.enqueue(delivery, item, account_of(message.player))
            case Tick():
                self._time.note_arrival(message.time)
                self._ticks.append(message.time)
            case Adopt():
                self._owned.want(message.game_id)
            case Wake():
                self._is_owed = True

    async def handle(self, received: Iterator[Received]) -> None:
        if self._steps.is_writing:
            await asyncio.sleep(0)  # a reply that has just come takes one more turn to be read
        if not self._steps.is_writing:
            await self._steps.publish()
            self.bus.write()
            await self._commit_if_due()
        if self._adopting or self._owned.wants_more:
            await self._adopt()
        while self._ticks:
            self._on_tick(self._ticks.pop(0))
        for account, sender, answer, now in self._answers.turns(MOVE_SECONDS):
            self._play(account, sender, answer, now)
        if self._is_owed:
            await self._reseat()
        for delivery, message in received:
            self._sync(delivery, message)
        if self.is_stopping:
            await self._steps.submit()
            await self._steps.publish()
        elif not self._steps.is_writing:
            await self._commit_if_due()
        if self._answers:
            self.wake()

    async def sweep(self, replicas: set[str]) -> None:
        if not self._replicas <= replicas or time.monotonic() >= self._next_scan:
            await self._adopt(wait=True)
            await self._steps.submit()
            await self._steps.publish()
            await self._owned.scan(replicas)
            self._resume(self._house.keep(self._owned.games))
            self._next_scan = time.monotonic() + ORPHAN_SCAN_SECONDS
        self._replicas, self._is_owed = replicas, True
        self.wake()

    def forget(self) -> None:
        self._steps.abandon()
        self._next_scan = 0.0
        self._time.interrupt()

    def vitals(self) -> Vitals:
        now, tables = time.monotonic(), len(self._owned.games)
        moves, self._moves = self._owned.moves - self._moves, self._owned.moves
        seconds, self._counting_since = now - self._counting_since, now
        MOVES.inc(moves)
        GAMES_IN_PLAY.set(tables)
        rate, backlog = round(moves / seconds, 1), round(self._time.delay, 3)
        return Vitals(self.name, self.replica, tables, rate, backlog)

    async def _commit_if_due(self) -> None:
        games, wait = len(self._owned.games), self._next_commit - time.monotonic()
        if self._commit_alarm:
            self._commit_alarm.cancel()
        if not self._steps.gathered:
            return
        if games < CROWD or self._steps.gathered >= games // 4 or wait <= 0:
            self._next_commit = time.monotonic() + COMMIT_SECONDS
            await self._steps.submit()
        elif not self._answers:
            self._commit_alarm = asyncio.get_running_loop().call_later(wait + 0.001, self.wake)

    def _on_answer(self, delivery: Delivery, answer: Play | ReportBreach) -> None:
        sender, game_id = delivery.sender, answer.game_id
        referee, waiting = self._owned.games.get(game_id), self._answered.get(game_id, 0)
        now = self._time.time_of(delivery.arrived)
        if referee and referee.is_asked(sender, answer.turn) and waiting < MAX_ANSWERS:
            account = referee.match.payer if sender == HALL else account_of(sender)
            self._answered[game_id] = waiting + 1
            self._answers.put(account, (account, sender, answer, now))
            return
        self.intake.flood_meter.charge(sender, delivery.arrived)
        if isinstance(answer, ReportBreach):
            self._apply(game_id, Referee.answer, sender, answer, now)

    def _on_unreadable(
        self, delivery: Delivery, error: ParlourError, fields: dict[str, Any]
    ) -> None:
        game_id, turn = fields.get("game_id"), fields.get("turn")
        if isinstance(game_id, str) and isinstance(turn, int) and game_id not in self._answered:
            now = self._time.time_of(delivery.arrived)
            reported = delivery.sender, turn, error.message, now
            self._apply(game_id, Referee.unreadable_answer, *reported)

    def _play(self, account: str, sender: str, answer: Play | ReportBreach, now: float) -> None:
        game_id, turn = answer.game_id, answer.turn
        if (waiting := self._answered.pop(game_id)) > 1:
            self._answered[game_id] = waiting - 1
        size = self._apply(game_id, Referee.answer, sender, answer, now)
        self.intake.usage.charge(account, 0, size)
        referee = self._owned.games.get(game_id)
        if referee and referee.match.turn == turn and referee.record is None:
            self.intake.flood_meter.charge(sender, time.monotonic())
            self._apply(game_id, Referee.tick, now)  # or refused moves would hold the clock off

    def _sync(self, delivery: Delivery, message: Sync | RelayedSync) -> None:
        if isinstance(message, Sync):
            user, sync = delivery.sender, message
        else:
            user, sync = message.player, message.sync
        now = self._time.time_of(time.monotonic())
        size = self._apply(sync.game_id, Referee.sync, user, sync.since, now)
        self.intake.usage.charge(account_of(user), size=size)

    def _apply(self, game_id: str, command: Callable[..., None], *arguments: object) -> int:
        """Run a command on a game's referee, and return the size of the messages that it causes."""
        referee = self._owned.games.get(game_id)
        if referee is None:
            return 0
        try:
            command(referee, *arguments)
        except Exception as error:
            table = referee.match.spec.table
            log.error("the rules failed", table=table, game_id=game_id, fault=fault_location(error))
            referee.abort("a fault of the referee's")
        size = self._steps.add(game_id, referee, is_waiting=game_id in self._house.waiting)
        if referee.record is not None:
            self._resume(self._house.remove(referee.match.payer, game_id))
        return size

    def _resume(self, game_ids: Iterable[str]) -> None:
        for game_id in game_ids:
            self._apply(game_id, Referee.resume)

    async def _adopt(self, *, wait: bool = False) -> None:
        """Games are claimed and loaded while play goes on."""
        if self._adopting and (wait or self._adopting.done()):
            adopting, self._adopting = self._adopting, None
            for token, referee in await adopting:
                self._owned.hold(token, referee)
                self._house.add(referee.match)
                self._resume([referee.match.spec.id])
        if self._owned.wants_more and not (self._adopting or wait or self.is_stopping):
            self._adopting = asyncio.create_task(self._owned.claim())
            self._adopting.add_done_callback(lambda _: self.wake())

    def _on_tick(self, sent: float) -> None:
        if self._connections != self.bus.connections:
            self._connections = self.bus.connections
            self._time.interrupt()
        status, games = self._time.tick(sent, time.monotonic()), self._owned.games
        if status is TickStatus.RECOVERED and games:
            log.warning("the hall was out; open turns start afresh", games=len(games))
            self._resume(list(games))
        elif status is TickStatus.ON_TIME:
            for game_id in [key for key, referee in games.items() if referee.clock.due <= sent]:
                if game_id not in self._answered:
                    self._apply(game_id, Referee.tick, sent)

    async def _reseat(self) -> None:
        """Apply the seatings that tables have asked for, and mark them done."""
        self._is_owed = False
        for game_id, seating in (await self.store.fields(owed_key(self.name))).items():
            if game_id not in self._owned.games:
                change = Change()
                change.expect(owners_key(self.name), game_id, None)  # the game is over
            elif self._seat(game_id, msgspec.json.decode(seating, type=Seating)):
                change = self._owned.guarded(game_id)
            else:
                self._is_owed = True
                continue
            change.delete_if_unchanged(owed_key(self.name), game_id, seating)
            self._steps.add_change(change)

    def _seat(self, game_id: str, wanted: Seating) -> bool:
        """Apply a seating, or return False if it must wait for a move or for a newcomer's turn."""
        usage, began = self.intake.usage, time.monotonic()
        arrivals = wanted.present - self._owned.games[game_id].match.seating.present
        is_held_back = bool(arrivals) and all(usage.must_wait(name, began) for name in arrivals)
        if is_held_back or (game_id in self._answered and not wanted.closed):
            return False
        size = self._apply(game_id, Referee.reseat, wanted, self._time.time_of(began))
        for name in arrivals:
            usage.charge(name, (time.monotonic() - began) / len(arrivals), size // len(arrivals))
        return True

    async def _send_ticks(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            if self._owned.games:
                self.bus.post(to_service(self.replica), Tick(time=now))
            else:
                self._time.tick(now, now)
