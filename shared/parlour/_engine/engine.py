"""The service that puts the referee behind the broker, for any game."""

import asyncio
import time
from collections.abc import Callable, Iterator
from typing import Any, Final

import msgspec
import structlog

from parlour._amqp import Delivery
from parlour._engine.owned_games import OwnedGames
from parlour._engine.timekeeper import TICK_SECONDS, TickStatus, Timekeeper
from parlour._protocol import to_inbox, to_service
from parlour._referee import Referee, Seating
from parlour._service import (
    EJECTIONS,
    GAMES_IN_PLAY,
    MOVES,
    Adopt,
    Change,
    EngineMessage,
    Received,
    RelayedSync,
    Replica,
    Service,
    Settings,
    Tick,
    Wake,
    fault_location,
    owed_key,
    owners_key,
    wire_replica,
)
from parlour.errors import ParlourError
from parlour.messages.games import GameCommand, Play, ReportBreach, Sync, YouWereEjected
from parlour.messages.operations import Vitals

ORPHAN_SCAN_SECONDS: Final = 5.0
"""Between scans for games without an owner. A replica's death brings one at once."""
GAMES_PER_COMMIT: Final = 100
"""A limit, so that the first games' players can think while the engine works on the others."""

log = structlog.get_logger()


async def serve_engine(name: str, settings: Settings) -> None:
    await Engine(wire_replica(name, settings, is_public=False)).run()


class Engine(Service):
    decoder = msgspec.json.Decoder(GameCommand | EngineMessage)
    counts_requests = False

    def __init__(self, replica: Replica) -> None:
        super().__init__(replica)
        self._owned = OwnedGames(self.store, self.name, self.replica)
        self._time = Timekeeper()
        self._touched: dict[str, Referee] = {}
        self._replicas: set[str] = set()
        self._next_scan = 0.0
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

    async def handle(self, received: Iterator[Received]) -> None:
        for referee in await self._owned.adopt():
            self._apply(referee.match.spec.id, Referee.resume)
        for delivery, message in received:
            self._decide(delivery, message)
            if len(self._touched) >= GAMES_PER_COMMIT:
                await self._commit_and_publish([])
        await self._commit_and_publish(await self._reseat() if self._is_owed else [])
        if self._owned.wants_more:
            self.wake()

    async def _commit_and_publish(self, also: list[Change]) -> None:
        """Commit, and only then publish."""
        touched, self._touched = self._touched, {}
        for referee in await self._owned.commit(touched, also):
            self._publish(referee)
        await self.bus.flush()

    async def sweep(self, replicas: set[str]) -> None:
        if not self._replicas <= replicas or time.monotonic() >= self._next_scan:
            await self._owned.scan(replicas)
            self._next_scan = time.monotonic() + ORPHAN_SCAN_SECONDS
        self._replicas, self._is_owed = replicas, True
        self.wake()

    def forget(self) -> None:
        self._owned.drop(self._touched)
        self._touched, self._next_scan = {}, 0.0
        self._time.interrupt()

    def vitals(self) -> Vitals:
        now, tables = time.monotonic(), len(self._owned.games)
        moves, self._moves = self._owned.moves - self._moves, self._owned.moves
        seconds, self._counting_since = now - self._counting_since, now
        MOVES.inc(moves)
        GAMES_IN_PLAY.set(tables)
        rate, backlog = round(moves / seconds, 1), round(self._time.delay, 3)
        return Vitals(self.name, self.replica, tables, rate, backlog)

    def refuse(self, delivery: Delivery, error: ParlourError, fields: dict[str, Any]) -> None:
        super().refuse(delivery, error, fields)
        game_id, turn = fields.get("game_id"), fields.get("turn")
        if isinstance(game_id, str) and isinstance(turn, int):
            now = self._time.time_of(delivery.arrived)
            self._apply(
                game_id, Referee.unreadable_answer, delivery.sender, turn, error.message, now
            )

    def _decide(self, delivery: Delivery, message: GameCommand | EngineMessage) -> None:
        sender, now = delivery.sender, self._time.time_of(delivery.arrived)
        if isinstance(message, Play):
            referee = self._owned.games.get(message.game_id)
            if referee is not None and referee.record is None:
                turn = referee.match.turn
                self._apply(message.game_id, Referee.play, sender, message.turn, message.move, now)
                if referee.match.turn != turn:
                    return
        self.meter.charge(sender, delivery.arrived)
        match message:
            case ReportBreach(game_id=game_id, turn=turn, contract=contract, message=text):
                self._apply(game_id, Referee.breach, sender, turn, contract, text, now)
            case Sync(game_id=game_id, since=since):
                self._apply(game_id, Referee.sync, sender, since, now)
            case RelayedSync(player=player, sync=sync):
                self._apply(sync.game_id, Referee.sync, player, sync.since, now)
            case Tick(time=sent):
                self._on_tick(sent)
            case Adopt(game_id=game_id):
                self._owned.want(game_id)
            case Wake():
                self._is_owed = True

    def _apply(self, game_id: str, command: Callable[..., None], *arguments: object) -> None:
        referee = self._owned.games.get(game_id)
        if referee is None:
            return
        self._touched[game_id] = referee
        try:
            command(referee, *arguments)
        except Exception as error:
            table = referee.match.spec.table
            log.error("the rules failed", table=table, game_id=game_id, fault=fault_location(error))
            referee.abort("a fault of the referee's")

    def _on_tick(self, sent: float) -> None:
        if self._connections != self.bus.connections:
            self._connections = self.bus.connections
            self._time.interrupt()
        status, games = self._time.tick(sent, time.monotonic()), self._owned.games
        if status is TickStatus.RECOVERED and games:
            log.warning("the hall was out; open turns start afresh", games=len(games))
            for game_id in games:
                self._apply(game_id, Referee.resume)
        elif status is TickStatus.ON_TIME:
            for game_id in [key for key, referee in games.items() if referee.clock.due <= sent]:
                self._apply(game_id, Referee.tick, sent)

    async def _reseat(self) -> list[Change]:
        """Apply the seatings that tables have asked for; return the changes that mark them done."""
        self._is_owed, settled = False, []
        for game_id, seating in (await self.store.fields(owed_key(self.name))).items():
            if game_id in self._owned.games:
                wanted = msgspec.json.decode(seating, type=Seating)
                self._apply(game_id, Referee.reseat, wanted, self._time.time_of(time.monotonic()))
                change = self._owned.guarded(game_id)
            else:
                change = Change()
                change.expect(owners_key(self.name), game_id, None)  # the game is over
            change.expect(owed_key(self.name), game_id, seating)
            change.run("HDEL", owed_key(self.name), game_id)
            settled.append(change)
        return settled

    def _publish(self, referee: Referee) -> None:
        spec = referee.match.spec
        for player, message in referee.take_messages():
            self.bus.post(to_inbox(player), message)
            if isinstance(message, YouWereEjected):
                EJECTIONS.labels(message.contract).inc()
                log.info("ejected", table=spec.table, player=player, contract=message.contract)
        referee.clock.start(time.monotonic())
        if referee.record is not None:
            self.bus.post(to_service(spec.report_to), Wake())
            log.info("game ended", table=spec.table, game_id=spec.id)

    async def _send_ticks(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            if self._owned.games:
                self.bus.post(to_service(self.replica), Tick(time=now))
            else:
                self._time.tick(now, now)
