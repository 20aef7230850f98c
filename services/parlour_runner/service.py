"""The runner's loop. A replica claims a whole game, and another plays it again if that one dies."""

import asyncio
import os
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Final

import msgspec
import structlog
from msgspec.structs import replace
from redis import RedisError

from parlour import ParlourError
from parlour._amqp.bus import Delivery
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._protocol.internal_messages import Wake
from parlour._protocol.names import account_of
from parlour._protocol.wire import decode_json
from parlour._service.intake import Received, refusal_of
from parlour._service.logs import fault_location
from parlour._service.loop import Service
from parlour._service.settings import Settings
from parlour._service.wiring import Replica, wire_replica
from parlour._store.archive import DatabaseAway
from parlour._store.stored_erasures import last_erasure
from parlour._store.stored_jobs import RunnerJob, add_job, all_claims, is_job_owed
from parlour._store.transaction import transact
from parlour._system.cache import delete_folder
from parlour.messages import Reply
from parlour.messages.courses import CourseCommand
from parlour.messages.games import GameCommand, Play, ReportBreach
from parlour.messages.submissions import RUNNER, SubmissionCommand
from parlour_course import ladder
from parlour_course.hand_ins import stored as hand_ins
from parlour_course.hand_ins import trial_queue
from parlour_course.hand_ins.desk import HandInDesk
from parlour_course.requests.dispatch import answer
from parlour_runner import jobs
from parlour_runner.order import GivenUp, Report
from parlour_runner.preemption import LONG_SECONDS, Running, job_to_stop
from parlour_runner.preparing import prepare_order
from parlour_runner.slot import Slot

IDLE_SECONDS: Final = 60.0
"""After this long without work, the workers end and the bots' files are deleted."""
RETRY_SECONDS: Final = 1.0
TOURNAMENT_PAUSE_SECONDS: Final = 3.0
"""How long the ladder rests after any other job, since a tournament's next may be on its way."""

_MADE_WAY: Final = "it made way for a trial"
_answers: Final = msgspec.json.Decoder(Play | ReportBreach)

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    folder = settings.health_file.with_suffix(".bots")
    await RunnerService(wire_replica(RUNNER, settings), folder).run()


class RunnerService(Service):
    decoder = msgspec.json.Decoder(SubmissionCommand | CourseCommand | GameCommand | Wake)

    def __init__(self, replica: Replica, folder: Path) -> None:
        super().__init__(replica)
        self._folder = folder
        cores = getattr(os, "sched_getaffinity", lambda _: [0])(0)
        self._slots = [Slot(self.bus, folder / str(core), self.wake) for core in cores]
        self._others: set[str] | None = None
        self._last_work: float | None = None
        self._resumes_at = self._ladder_resumes_at = 0.0
        self._no_sandbox = ""
        self._started = time.time()
        self._last_erasure: bytes | None = None
        self._is_draining = False

    async def run(self) -> None:
        try:
            await asyncio.to_thread(Sandbox.require)
        except ParlourError as error:
            self._no_sandbox = error.message
            log.warning("submissions are refused", reason=error.message)
        await self._rest()
        desk = asyncio.create_task(HandInDesk(self.store).run())
        try:
            await super().run()
        finally:
            desk.cancel()
            await self._rest()

    async def prepare(self, stored_format: int) -> None:
        await self.store.wait_until_migrated()

    def receive(self, delivery: Delivery, item: msgspec.Raw) -> None:
        """A move is passed on at once, since its clock runs in the worker."""
        try:
            self._relay(account_of(delivery.sender), decode_json(item, _answers))
        except ParlourError:
            self.intake.enqueue(delivery, item)

    async def handle(self, received: Iterator[Received]) -> None:
        for delivery, message in received:
            sender = account_of(delivery.sender)
            if isinstance(message, GameCommand):
                self._relay(sender, message)
            elif not isinstance(message, Wake):
                reply = await self._reply(delivery, message)
                self.intake.reply(delivery, replace(reply, id=message.id))
        for slot in self._slots:
            if slot.order and slot.report:
                await self._settle(slot.order.job, slot.report, slot.seconds)
                slot.free()
                await slot.trim_cache()
        await self._begin_jobs()

    async def sweep(self, replicas: set[str]) -> None:
        self._others = replicas - {self.replica}
        await hand_ins.report_sandbox(self.store, self._no_sandbox)
        for slot in self._slots:
            slot.end_if_stuck()
            if slot.order and not await is_job_owed(self.store, slot.order.job.id):
                await self._give_up(slot, "it was cancelled, or done elsewhere")
        await self._follow_erasures()
        if any(slot.order for slot in self._slots):
            self._last_work = time.monotonic()
        elif self._last_work and time.monotonic() - self._last_work > IDLE_SECONDS:
            await self._rest()

    async def _follow_erasures(self) -> None:
        """After an erasure, delete the copies of all bots. The others' are quickly made again."""
        latest = await last_erasure(self.store)
        if latest == self._last_erasure:
            return
        for slot in self._slots:
            # A connected bot's game is played out, since that bot has seen its cards.
            if slot.order and not slot.has_connected_bot:
                await self._give_up(slot, "an account was erased")
        self._is_draining = any(slot.order for slot in self._slots)
        if not self._is_draining:
            await trial_queue.forget_costs(self.store)  # they may name the erased account
            await self._rest()
            self._last_erasure = latest

    async def _give_up(self, slot: Slot, reason: str) -> None:
        assert slot.order is not None
        await self._settle(slot.order.job, GivenUp(reason, attempts=0), slot.seconds)
        await slot.stop()
        await slot.trim_cache()

    def _relay(self, sender: str, message: GameCommand) -> None:
        for slot in self._slots:
            slot.relay(sender, message)

    async def _rest(self) -> None:
        for slot in self._slots:
            await slot.stop()
        self._last_work = None
        await asyncio.to_thread(delete_folder, self._folder)

    async def _reply(self, delivery: Delivery, request: SubmissionCommand | CourseCommand) -> Reply:
        try:
            return await transact(self.store, self.bus, partial(answer, delivery, request))
        except ParlourError as error:
            return refusal_of(request.id, error)

    async def _settle(self, job: RunnerJob, report: Report, seconds: float = 0) -> None:
        if isinstance(report, GivenUp) and report.reason != _MADE_WAY:
            log.warning("a job was given up", job=job.id, reason=report.reason)
            self._resumes_at = time.monotonic() + RETRY_SECONDS
        settle = partial(jobs.settle, job.id, self.replica, seconds)
        try:
            await transact(self.store, self.bus, partial(settle, report))
        except Exception as error:
            await transact(self.store, self.bus, partial(settle, _given_up(error)))

    async def _begin_jobs(self) -> None:
        others = self._others
        if others is None or self._is_draining or time.monotonic() < self._resumes_at:
            return
        if all(slot.order and slot.seconds < LONG_SECONDS for slot in self._slots):
            return
        owed = await self._in_fair_order(await jobs.due_jobs(self.store, self._started), others)
        if not (free := [slot for slot in self._slots if slot.order is None]):
            return
        if self._no_sandbox:
            if await hand_ins.sandbox_problem(self.store) == "":
                return  # another replica has one
            owed = [job for job in owed if job.is_trial]  # each of these is owed a verdict
        if not all(job.is_ladder for job in owed):
            self._ladder_resumes_at = time.monotonic() + TOURNAMENT_PAUSE_SECONDS
        elif job := await self._ladder_game(len(free), len(owed), others):
            await add_job(self.store, job)
            owed.append(job)
            self.wake()
        own = {slot.order.job.id for slot in self._slots if slot.order}
        for job in owed:
            claim = partial(jobs.claim, job.id, self.replica, others)
            if free and job.id not in own and await transact(self.store, self.bus, claim):
                self._last_work = time.monotonic()
                try:
                    slot = free[-1]
                    slot.begin(await prepare_order(self.store, job, slot.folder, self.replica))
                except Exception as error:
                    await self._settle(job, _given_up(error))
                    return
                free.pop()

    async def _in_fair_order(self, owed: list[RunnerJob], others: set[str]) -> list[RunnerJob]:
        """Put the trials first, and stop a long job if the first of them must not wait for it."""
        if not any(job.is_trial for job in owed):
            return owed
        costs, claims = await trial_queue.load_costs(self.store), await all_claims(self.store)
        running = [
            Running(slot.order.job, slot.seconds, not (slot.has_connected_bot or slot.report))
            for slot in self._slots
            if slot.order
        ]
        trials = ((each.job, each.seconds) for each in running if each.job.is_trial)
        costs = trial_queue.with_running(costs, trials)
        taken = {each.job.id for each in running}
        taken |= {job_id for job_id, claimant in claims.items() if claimant in others}
        waiting = (job for job in owed if job.is_trial and job.id not in taken)
        queue = trial_queue.in_order(waiting, costs)
        is_full = len(running) == len(self._slots)
        if is_full and (at := job_to_stop(running, queue, costs, time.time())) is not None:
            await self._give_up(self._slots[at], _MADE_WAY)
        rest = (job for job in owed if not job.is_trial or job.id in taken)
        return [*(trial for trial, _ in queue), *rest]

    async def _ladder_game(self, free: int, owed: int, others: set[str]) -> RunnerJob | None:
        """Return a game for the ladder, if there is room. One core is left to people who are
        playing."""
        is_full = owed >= len(self._slots) * (len(others) + 1)
        if is_full or self._no_sandbox or time.monotonic() < self._ladder_resumes_at:
            return None
        ladders = await ladder.open_ladders(self.store)
        if not ladders or (free == 1 and await ladder.are_people_playing(self.store)):
            return None
        return await ladder.next_game(self.store, ladders)


def _given_up(error: Exception) -> GivenUp:
    """A failure of Redis is left to the service's loop, since nothing can be stored then."""
    if isinstance(error, RedisError):
        raise error
    if isinstance(error, DatabaseAway):
        return GivenUp(error.message, attempts=0)
    log.error("a job failed", fault=fault_location(error))
    return GivenUp(f"the runner met an unexpected {type(error).__name__}")
