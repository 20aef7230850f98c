"""What the arena does to its stored tournaments after an upgrade, or an erasure."""

from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from parlour import ParlourError
from parlour._amqp.bus import Bus
from parlour._store.privacy import Erasure, drop_owed_erasure, owed_erasures
from parlour._store.store import Store
from parlour._store.stored_erasures import owe_scrub
from parlour._store.transaction import Transaction, transact
from parlour.messages.arena import ARENA
from parlour_arena.marking.hall import erase_entrant
from parlour_arena.service.queries import TournamentQueries
from parlour_arena.service.stored_tournament import (
    ALL,
    OPEN,
    TOURNAMENTS,
    StoredTournament,
    outcomes_key,
)
from parlour_course.assignments.published_marks import save_marks
from parlour_course.assignments.stored import load_assignment, save_assignment
from parlour_course.courses.stored import FIRST_COURSE, members_key
from parlour_course.erasing import ERASED_COURSES
from parlour_course.marks.plan import Marking
from parlour_course.marks.stored import MARKINGS, OPEN_MARKINGS, delete_blocks, load_marking


async def migrate_tournaments(store: Store, bus: Bus, queries: TournamentQueries) -> None:
    """Give format 2's tournaments to the course, and keep the marks that were published."""

    async def migrate(tournament_id: str, transaction: Transaction) -> None:
        stored = await StoredTournament.load(transaction, tournament_id)
        terms, stored.is_migrated = stored.scheduler.terms, True
        assignment = await load_assignment(transaction, terms.game) if stored.submitted else None
        accounts = [entrant.player for entrant in terms.entrants]
        if assignment or any(await store.redis.hmget(members_key(FIRST_COURSE), accounts)):
            stored.course_id = FIRST_COURSE
        stored.assignment_id = assignment.id if assignment else ""
        transaction.put(TOURNAMENTS, tournament_id, stored)
        if stored.is_published and stored.scheme:
            with suppress(ParlourError):  # the scheme gives no marks, so nobody has seen any
                marks = await queries.contest_marks(stored, stored.scheme)
                save_marks(transaction, tournament_id, stored.course_id, marks)
            if assignment:
                named = replace(assignment.terms, name=terms.name)
                save_assignment(
                    transaction, replace(assignment, terms=named, marked_in=tournament_id)
                )

    everything = await store.decoded(TOURNAMENTS, StoredTournament)
    for tournament_id in sorted(everything, key=lambda each: everything[each].opened):
        if not everything[tournament_id].is_migrated:
            await transact(store, bus, partial(migrate, tournament_id))


async def carry_out_erasures(store: Store, bus: Bus) -> None:
    for course_id in await store.fields(ERASED_COURSES):
        await transact(store, bus, partial(_delete_tournaments, course_id))
    for name, erasure in (await owed_erasures(store, ARENA)).items():
        await transact(store, bus, partial(_rename, name, erasure))


async def _rename(name: str, erasure: Erasure, transaction: Transaction) -> None:
    for tournament_id, raw in (await transaction.store.fields(TOURNAMENTS)).items():
        if msgspec.json.encode(name) in raw:
            stored = await StoredTournament.load(transaction, tournament_id)
            if stored.opened < erasure.time:
                stored.rename(name, erasure.alias)
                transaction.put(TOURNAMENTS, tournament_id, stored)
    for marking_id, raw in (await transaction.store.fields(MARKINGS)).items():
        marking = msgspec.json.encode(name) in raw and await load_marking(transaction, marking_id)
        if marking and marking.opened < erasure.time:
            await erase_entrant(transaction, marking, name, erasure.alias)
            owe_scrub(transaction)
    drop_owed_erasure(transaction, ARENA, name)


async def _delete_tournaments(course_id: str, transaction: Transaction) -> None:
    """A tournament that is in play is cancelled first, and deleted once its games have ended."""
    store, is_done = transaction.store, True
    for tournament_id, seen in (await store.decoded(TOURNAMENTS, StoredTournament)).items():
        if seen.course_id != course_id:
            continue
        stored = await StoredTournament.load(transaction, tournament_id)
        if not stored.has_ended:
            stored.cancel(transaction)
            transaction.put(TOURNAMENTS, tournament_id, stored)
        if await store.redis.sismember(OPEN, tournament_id):
            is_done = False
        else:
            transaction.delete(TOURNAMENTS, tournament_id)
            transaction.run("LREM", ALL, 0, tournament_id)
            transaction.run("DEL", outcomes_key(tournament_id))
    for marking_id, marking in (await store.decoded(MARKINGS, Marking)).items():
        if marking.course_id == course_id:
            await delete_blocks(transaction, marking_id, set())
            transaction.delete(MARKINGS, marking_id)
            transaction.run("SREM", OPEN_MARKINGS, marking_id)
            transaction.run("LREM", ALL, 0, marking_id)
    if is_done:
        transaction.delete(ERASED_COURSES, course_id)
        owe_scrub(transaction)
