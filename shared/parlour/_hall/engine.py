"""The service that puts the referee behind the broker, for any game."""

import asyncio
import time
from collections.abc import Callable, Iterator
from typing import Any, Final

import msgspec
import structlog

from parlour._hall import metrics
from parlour._hall.bus import Delivery
from parlour._hall.custody import Custody
from parlour._hall.games import owed_key, owners_key
from parlour._hall.logs import whereabouts
from parlour._hall.nudges import Adopt, EngineNudge, RelayedSync, Tick, Wake
from parlour._hall.routes import to_inbox, to_service
from parlour._hall.service import Received, Service
from parlour._hall.settings import Settings
from parlour._hall.store import Change
from parlour._hall.timekeeper import TICK, Timekeeper, Verdict
from parlour._referee.journal import Seating
from parlour._referee.referee import Referee
from parlour.errors import ParlourError
from parlour.messages.games import GameCommand, Play, ReportBreach, Sync, YouWereEjected
from parlour.messages.operations import Vitals

SURVEY: Final = 5.0
"""Seconds between looks for games without an owner, when no replica has died."""
STRIDE: Final = 100
"""Games in one commit, so that their players think while the engine goes on with the others."""

log = structlog.get_logger()


class Engine(Service):
    decoder = msgspec.json.Decoder(GameCommand | EngineNudge)
    is_public = False
    counts_requests = False

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self._custody = Custody(self.store, name, self.replica)
        self._time = Timekeeper()
        self._touched: dict[str, Referee] = {}
        self._replicas: set[str] = set()
        self._next_survey = 0.0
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
        for referee in await self._custody.adopt():
            self._tell(referee.match.charter.id, Referee.resume)
        for delivery, message in received:
            self._decide(delivery, message)
            if len(self._touched) >= STRIDE:
                await self._settle([])
        await self._settle(await self._reseat() if self._is_owed else [])
        if self._custody.wants_more:
            self.hurry()

    async def _settle(self, also: list[Change]) -> None:
        """Commit, and only then publish."""
        touched, self._touched = self._touched, {}
        for referee in await self._custody.commit(touched, also):
            self._publish(referee)
        await self.bus.flush()

    async def sweep(self, replicas: set[str]) -> None:
        if not self._replicas <= replicas or time.monotonic() >= self._next_survey:
            await self._custody.survey(replicas)
            self._next_survey = time.monotonic() + SURVEY
        self._replicas, self._is_owed = replicas, True
        self.hurry()

    def forget(self) -> None:
        self._custody.drop(self._touched)
        self._touched, self._next_survey = {}, 0.0
        self._time.interrupt()

    def vitals(self) -> Vitals:
        now, tables = time.monotonic(), len(self._custody.games)
        moves, self._moves = self._custody.moves - self._moves, self._custody.moves
        seconds, self._counting_since = now - self._counting_since, now
        metrics.MOVES.inc(moves)
        metrics.TABLES.set(tables)
        rate, backlog = round(moves / seconds, 1), round(self._time.delay, 3)
        return Vitals(self.name, self.replica, tables, rate, backlog)

    def refuse(self, delivery: Delivery, error: ParlourError, fields: dict[str, Any]) -> None:
        super().refuse(delivery, error, fields)
        game_id, turn = fields.get("game_id"), fields.get("turn")
        if isinstance(game_id, str) and isinstance(turn, int):
            now = self._time.time_of(delivery.arrived)
            self._tell(game_id, Referee.garbled, delivery.sender, turn, error.message, now)

    def _decide(self, delivery: Delivery, message: GameCommand | EngineNudge) -> None:
        sender, now = delivery.sender, self._time.time_of(delivery.arrived)
        if isinstance(message, Play):
            referee = self._custody.games.get(message.game_id)
            if referee is not None and referee.record is None:
                turn = referee.match.turn
                self._tell(message.game_id, Referee.play, sender, message.turn, message.move, now)
                if referee.match.turn != turn:
                    return
        self.meter.charge(sender, delivery.arrived)
        match message:
            case ReportBreach(game_id=game_id, turn=turn, contract=contract, message=text):
                self._tell(game_id, Referee.breach, sender, turn, contract, text, now)
            case Sync(game_id=game_id, since=since):
                self._tell(game_id, Referee.sync, sender, since, now)
            case RelayedSync(player=player, sync=sync):
                self._tell(sync.game_id, Referee.sync, player, sync.since, now)
            case Tick(time=sent):
                self._on_tick(sent)
            case Adopt(game_id=game_id):
                self._custody.want(game_id)
            case Wake():
                self._is_owed = True

    def _tell(self, game_id: str, command: Callable[..., None], *arguments: object) -> None:
        referee = self._custody.games.get(game_id)
        if referee is None:
            return
        self._touched[game_id] = referee
        try:
            command(referee, *arguments)
        except Exception as error:
            table = referee.match.charter.table
            log.error("the rules failed", table=table, game_id=game_id, fault=whereabouts(error))
            referee.abort("a fault of the referee's")

    def _on_tick(self, sent: float) -> None:
        if self._connections != self.bus.connections:
            self._connections = self.bus.connections
            self._time.interrupt()
        verdict, games = self._time.tick(sent, time.monotonic()), self._custody.games
        if verdict is Verdict.RECOVERED and games:
            log.warning("the hall was out; open turns start afresh", games=len(games))
            for game_id in games:
                self._tell(game_id, Referee.resume)
        elif verdict is Verdict.PUNCTUAL:
            for game_id in [key for key, referee in games.items() if referee.clock.due <= sent]:
                self._tell(game_id, Referee.tick, sent)

    async def _reseat(self) -> list[Change]:
        """Apply the seatings that tables have asked for; return the changes that tick them off."""
        self._is_owed, settled = False, []
        for game_id, seating in (await self.store.fields(owed_key(self.name))).items():
            if game_id in self._custody.games:
                wanted = msgspec.json.decode(seating, type=Seating)
                self._tell(game_id, Referee.reseat, wanted, self._time.time_of(time.monotonic()))
                change = self._custody.guarded(game_id)
            else:
                change = Change()
                change.expect(owners_key(self.name), game_id, None)  # the game is over
            change.expect(owed_key(self.name), game_id, seating)
            change.run("HDEL", owed_key(self.name), game_id)
            settled.append(change)
        return settled

    def _publish(self, referee: Referee) -> None:
        charter = referee.match.charter
        for player, message in referee.take_letters():
            self.bus.post(to_inbox(player), message)
            if isinstance(message, YouWereEjected):
                metrics.EJECTIONS.labels(message.contract).inc()
                log.info("ejected", table=charter.table, player=player, contract=message.contract)
        referee.clock.start(time.monotonic())
        if referee.record is not None:
            self.bus.post(to_service(charter.report_to), Wake())
            log.info("game ended", table=charter.table, game_id=charter.id)

    async def _send_ticks(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            now = time.monotonic()
            if self._custody.games:
                self.bus.post(to_service(self.replica), Tick(time=now))
            else:
                self._time.tick(now, now)
