"""From a job to the order that a worker gets: its assignment's terms, and its bots' zips."""

from pathlib import Path
from secrets import token_hex

from msgspec.structs import replace

from parlour._store.store import Store
from parlour._store.stored_jobs import RunnerJob
from parlour._store.transaction import Transaction
from parlour._system.atomic_file import atomic_file
from parlour.messages.submissions import Assignment
from parlour_course.assignments.stored import load_assignment
from parlour_course.hand_ins.played import place_to_play
from parlour_course.hand_ins.work import Place
from parlour_runner.order import Order


async def prepare_order(store: Store, job: RunnerJob, folder: Path, replica: str) -> Order:
    """The zips are written in `folder`, which is the cache of the core that will do the job."""
    reading, zips = Transaction(store), {}
    assignment = await load_assignment(reading, job.assignment_id)
    for owner in job.versions:
        if assignment and (place := await place_to_play(reading, assignment, job, owner)):
            zips[owner] = await _zip_of(store, place, folder)
    # An assignment that has been erased has no bots left, so any terms will do.
    terms = assignment.terms if assignment else Assignment(game="")
    limits = job.block.conditions.limits if job.block else job.limits
    terms = terms if limits is None else replace(terms, limits=limits)
    return Order(job, terms, zips, f"{job.id[:50]}~{token_hex(3)}", replica)


async def _zip_of(store: Store, place: Place, folder: Path) -> Path:
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    (folder / "zips").mkdir(parents=True, exist_ok=True)
    path = folder / "zips" / f"{place.submission.digest}.zip"
    if not path.exists():
        data = await place.holder.load_zip(store, place.number)
        with atomic_file(path) as file:
            file.write(data)
    return path
