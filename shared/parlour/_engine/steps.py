"""What an engine has decided. It is committed, and only then published."""

import asyncio
import time
from collections.abc import Callable, Iterable
from typing import Final

import structlog

from parlour._amqp.bus import Bus
from parlour._engine.owned_games import OwnedGames
from parlour._protocol.internal_messages import Wake
from parlour._protocol.names import HALL
from parlour._protocol.routes import Route, to_inbox, to_service
from parlour._protocol.wire import encode_json
from parlour._referee.referee import Referee
from parlour._service.metrics import EJECTIONS
from parlour._store.committer import Change, Committer
from parlour.messages.games import YourTurn, YouWereEjected

OVERLAP_SECONDS: Final = 0.02
"""A commit that takes longer is waited for, so that no clock runs out while Redis is stuck."""

log = structlog.get_logger()


class _Step:
    __slots__ = "change", "ejections", "is_asking", "is_last", "messages", "referee"

    def __init__(self, referee: Referee, change: Change) -> None:
        self.referee, self.change = referee, change
        self.messages: list[tuple[Route, bytes]] = []
        self.ejections: tuple[tuple[str, str], ...] = ()
        self.is_asking = self.is_last = False


class Steps:
    """Gathers the next commit while the last one is being written.

    Only one is written at a time, so that a later commit is never stored after one that failed.
    """

    def __init__(self, owned: OwnedGames, committer: Committer, bus: Bus) -> None:
        self._owned, self._committer, self._bus = owned, committer, bus
        self._gathered: dict[str, _Step] = {}
        self._submitted: dict[str, _Step] = {}
        self._others: list[Change] = []
        self._outcome: asyncio.Task[list[int]] | None = None
        self._began = 0.0
        self.on_outcome: Callable[[], None] = lambda: None
        """Called when a commit has ended, so that `publish` would not wait."""

    @property
    def gathered(self) -> int:
        """How many changes the next commit would have."""
        return len(self._gathered) + len(self._others)

    @property
    def is_writing(self) -> bool:
        """Whether a commit is being written, and the engine should do other work meanwhile."""
        is_recent = time.monotonic() - self._began < OVERLAP_SECONDS
        return self._outcome is not None and not self._outcome.done() and is_recent

    def add(self, game_id: str, referee: Referee, *, is_waiting: bool = False) -> int:
        """Take what the referee has to store and to say. Returns the size of its messages."""
        step = self._gathered.get(game_id)
        if step is None:
            step = self._gathered[game_id] = _Step(referee, self._owned.guarded(game_id))
        if not step.is_last:
            self._owned.store(game_id, referee, step.change)
        step.is_asking, step.is_last, size = not is_waiting, referee.record is not None, 0
        for player, message in referee.take_messages():
            if is_waiting and player == HALL and isinstance(message, YourTurn):
                continue
            encoded = encode_json(message)
            step.messages.append((to_inbox(player), encoded))
            size += len(encoded)
            if type(message) is YouWereEjected:
                step.ejections += ((player, message.contract),)
        return size

    def add_change(self, change: Change) -> None:
        self._others.append(change)

    async def submit(self) -> None:
        """Publish the last commit, and begin the next."""
        await self.publish()
        self._submitted, self._gathered = self._gathered, {}
        changes = [step.change for step in self._submitted.values() if step.change.commands]
        changes, self._others = changes + self._others, []
        self._owned.drop([game_id for game_id, step in self._submitted.items() if step.is_last])
        if not changes:
            await self.publish()
            return
        await self._committer.submit(changes)
        self._outcome = asyncio.create_task(self._committer.outcome())
        self._outcome.add_done_callback(self._note_outcome)
        self._began = time.monotonic()

    async def publish(self) -> None:
        """Wait for the commit that is under way, and send the messages of the games it stored."""
        applied = iter(await self._outcome if self._outcome else ())
        steps, self._submitted, self._outcome = self._submitted, {}, None
        now = time.monotonic()
        for game_id, step in steps.items():
            if step.change.commands and not next(applied):
                self._drop([game_id])
            else:
                self._announce(step, now)

    def abandon(self) -> None:
        """Redis may or may not hold these steps, so their games must be loaded anew."""
        self._drop([*self._submitted, *self._gathered])
        if self._outcome:
            self._outcome.cancel()
        self._submitted, self._others, self._outcome = {}, [], None

    def _note_outcome(self, outcome: asyncio.Task[list[int]]) -> None:
        if not outcome.cancelled():
            outcome.exception()  # read, in case the commit is abandoned before `publish` raises it
            self.on_outcome()

    def _drop(self, game_ids: Iterable[str]) -> None:
        for game_id in game_ids:
            self._gathered.pop(game_id, None)
            self._owned.drop([game_id])

    def _announce(self, step: _Step, now: float) -> None:
        self._bus.post_encoded(step.messages)
        spec = step.referee.match.spec
        for player, contract in step.ejections:
            EJECTIONS.labels(contract).inc()
            log.info("ejected", table=spec.table, player=player, contract=contract)
        if step.is_last:
            self._bus.post(to_service(spec.report_to), Wake())
            log.info("game ended", table=spec.table, game_id=spec.id)
        elif step.is_asking and spec.id not in self._gathered:  # else its turn is yet to be sent
            step.referee.clock.start(now)
