"""Playing a scheduler's games on this machine."""

import time
from collections.abc import Generator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.workers import Job, Played, Workers
from parlour._text import printable
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.schedule.scheduler import Scheduler


class Ended(NamedTuple):
    outcome: Outcome
    record: bytes
    log: list[str]
    """What the bots printed, and why any forfeited."""


def play_games(
    scheduler: Scheduler,
    entrants: Sequence[BotSpec],
    field: BotSpec,
    workers: int,
    sandbox: Sandbox | None,
) -> Generator[Ended | None, None, None]:
    """Each game as it ends, and None for every second in which none does."""
    with Workers(workers) as pool:
        while not scheduler.is_done:
            for fixture in scheduler.begin(time.time(), workers, workers):
                # An entrant keeps its process from seat to seat; the field has one for each seat.
                bots = [
                    (field, -1 - seat) if it is None else (entrants[it], it)
                    for seat, it in enumerate(fixture.seats)
                ]
                spec = replace(scheduler.game_spec(fixture), rated=False)
                pool.submit(Job(spec, bots, sandbox, partial(Outcome.of, fixture)))
            games = pool.collect(1)
            for game in games:
                scheduler.count(game.summary, time.time())
            yield from (Ended(game.summary, game.record, _log(game, scheduler)) for game in games)
            if not games:
                yield None


def _log(game: Played, scheduler: Scheduler) -> list[str]:
    names = [
        "field" if it is None else scheduler.terms.entrants[it].name for it in game.summary.seats
    ]
    lines = [f"[{name}] {line}" for name, log in zip(names, game.logs, strict=True) for line in log]
    forfeits = (
        f"{game.game_id}: {names[it.seat]} forfeits under the contract {it.contract}: "
        f"{printable(it.message)}"
        for it in game.ejections
    )
    return [*lines, *game.faults.splitlines(), *forfeits]
