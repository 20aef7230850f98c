"""The lines of JSON between the runner and one of its worker processes."""

from typing import TypeAlias

import msgspec

from parlour._store.stored_jobs import RunnerJob
from parlour.messages.games import GameCommand
from parlour.messages.submissions import Assignment


class Order(msgspec.Struct, tag=True):
    job: RunnerJob
    assignment: Assignment
    zips: dict[str, str]
    """By account, the path of its submission."""
    alias: str
    """The game's id for connected bots. Each attempt has its own, so none is taken for another."""
    answer_to: str


class FromPlayer(msgspec.Struct, tag=True):
    player: str
    message: GameCommand


class ToPlayer(msgspec.Struct, tag=True):
    player: str
    message: msgspec.Raw


class Finished(msgspec.Struct, tag=True):
    logs: dict[str, str]
    record: bytes | None = None
    fault: str | None = None
    """For a trial, why the submission failed."""


class GivenUp(msgspec.Struct, tag=True):
    """The machine's fault. The job is done again."""

    reason: str
    did_not_build: bool = False
    attempts: int = 1
    """How many failed attempts it counts as. It is 0 where the job itself cannot be the cause."""


class StillAlive(msgspec.Struct, tag=True):
    """A worker says this every second, so that one which is frozen can be told from a slow one."""


Report: TypeAlias = ToPlayer | StillAlive | Finished | GivenUp
