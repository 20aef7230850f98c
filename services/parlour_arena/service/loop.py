"""The arena's loop. Redis holds all that matters, so any replica can take any step."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from hashlib import blake2b
from secrets import token_hex
from typing import Final

import msgspec
import structlog

from parlour import ErrorCode, ParlourError
from parlour._amqp.inbox_probe import InboxProbe
from parlour._protocol.internal_messages import Wake
from parlour._protocol.names import account_of, is_player
from parlour._service.intake import Received, refusal_of
from parlour._service.loop import Service
from parlour._service.settings import Settings
from parlour._service.wiring import Replica, wire_replica
from parlour._store.stored_games import owed_key
from parlour._store.transaction import Transaction, transact
from parlour._text import printable
from parlour.messages import Reply, arena
from parlour.messages.arena import ARENA
from parlour.messages.marks import SetScheme
from parlour_arena.marking import hall as markings
from parlour_arena.schedule.scheduler import Scheduler
from parlour_arena.schedule.terms import checked
from parlour_arena.service.appeals import rerun_entrant, void_game
from parlour_arena.service.presence import Presence
from parlour_arena.service.queries import TournamentQueries, required_scheme
from parlour_arena.service.stored_tournament import (
    ALL,
    OPEN,
    TOURNAMENTS,
    Either,
    StoredTournament,
    load_either,
)
from parlour_arena.service.upkeep import carry_out_erasures, migrate_tournaments
from parlour_course.assignments.published_marks import save_marks
from parlour_course.assignments.stored import load_assignment
from parlour_course.courses.access import Access
from parlour_course.hand_ins.played import belonging_of, require_teacher
from parlour_course.marks.plan import Marking
from parlour_course.marks.publishing import note_publication
from parlour_course.marks.scheme import check_scheme
from parlour_course.marks.stored import OPEN_MARKINGS, load_marking, note_shown, save_marking

MAX_OPEN: Final = 20

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    probe = InboxProbe(settings.broker_url)
    try:
        await ArenaService(wire_replica(ARENA, settings), probe).run()
    finally:
        await probe.close()


class ArenaService(Service):
    decoder = msgspec.json.Decoder(arena.ArenaCommand | Wake)

    def __init__(self, replica: Replica, probe: InboxProbe) -> None:
        super().__init__(replica)
        self._probe = probe
        self._presence = Presence(probe)
        self._queries = TournamentQueries(self.store, self._presence)

    async def prepare(self, stored_format: int) -> None:
        await self.store.wait_until_migrated()
        await migrate_tournaments(self.store, self.bus, self._queries)

    async def handle(self, received: Iterator[Received]) -> None:
        is_owed = False
        await carry_out_erasures(self.store, self.bus)
        for delivery, message in received:
            if isinstance(message, Wake):
                is_owed = True
            else:
                self.intake.reply(delivery, await self._reply(account_of(delivery.sender), message))
        if is_owed:
            await self._advance_all()

    async def sweep(self, replicas: set[str]) -> None:
        await self._refresh_presence()
        await self._advance_all()

    def forget(self) -> None:
        self._presence.forget()

    async def _reply(self, sender: str, request: arena.ArenaCommand) -> Reply:
        try:
            if not isinstance(request, arena.ArenaOrder):
                return await self._queries.answer(sender, request)
            carry_out = partial(self._carry_out, sender, request)
            tournament_id = await transact(self.store, self.bus, carry_out)
        except ParlourError as error:
            return refusal_of(request.id, error)
        log.info(type(request).__name__, tournament=tournament_id)
        await self._refresh_presence()
        await self._advance_all()
        reading = Transaction(self.store)
        tournament = await self._queries.public(reading, await load_either(reading, tournament_id))
        return arena.TournamentFound(id=request.id, tournament=tournament)

    async def _carry_out(
        self, sender: str, order: arena.ArenaOrder, transaction: Transaction
    ) -> str:
        """Return the id of the tournament that the reply is to show."""
        if isinstance(order, arena.OpenTournament):
            stored = await self._open(sender, order, transaction)
        else:
            stored = await load_either(transaction, order.tournament)
            access = await require_teacher(transaction, sender, stored.course_id)
            if isinstance(order, SetScheme):
                await self._set_scheme(transaction, sender, stored, order)
            elif isinstance(stored, Marking) and isinstance(order, arena.RerunEntrant):
                await markings.rerun_entrant(transaction, access, stored, order, _id_of(order))
            elif isinstance(stored, Marking):
                await markings.steer(transaction, stored, order)
            elif isinstance(order, arena.RerunEntrant):
                stored = await self._rerun(transaction, access, stored, order)
            else:
                self._steer(transaction, stored, order)
        if isinstance(stored, Marking):
            save_marking(transaction, stored)
        else:
            transaction.put(TOURNAMENTS, stored.id, stored)
        return stored.id

    def _steer(
        self, transaction: Transaction, stored: StoredTournament, order: arena.ArenaOrder
    ) -> None:
        match order:
            case arena.StartTournament():
                stored.start(time.time())
            case arena.PauseTournament():
                stored.pause()
            case arena.CancelTournament():
                stored.cancel(transaction)
            case arena.VoidGame():
                void_game(stored, order, self._presence)

    async def _open(
        self, sender: str, order: arena.OpenTournament, transaction: Transaction
    ) -> Either:
        tournament_id, belonging = _id_of(order), await belonging_of(transaction, sender, order)
        if order.terms.method == "alone":
            marking = await markings.open_marking(transaction, order, tournament_id, belonging)
            if await load_marking(transaction, marking.id) is None:
                transaction.run("LPUSH", ALL, marking.id)
            return marking
        if order.replaces:
            old = await StoredTournament.load(transaction, order.replaces)
            await require_teacher(transaction, sender, old.course_id)
            if old.started or old.has_ended:
                raise ParlourError(ErrorCode.CHANGED, "the tournament has begun")
            tournament_id = old.scheduler.id
        elif existing := await transaction.get(TOURNAMENTS, tournament_id, StoredTournament):
            await require_teacher(transaction, sender, existing.course_id)
            return existing
        else:
            await self._enter(transaction, tournament_id)
            transaction.run("LPUSH", ALL, tournament_id)
        terms = checked(order.terms)
        accounts = {each.name: each.player for each in terms.entrants if is_player(each.player)}
        if not accounts.keys() >= set(order.submitted):
            raise ParlourError(ErrorCode.BAD_TOURNAMENT, "submitted: only accounts hand in bots")
        if order.scheme:
            check_scheme(order.scheme, [entrant.name for entrant in terms.entrants])
        readers = await self._probe.readers(accounts.values())
        if readers is None:  # its connection may date from before a restart of the broker
            readers = await self._probe.readers(accounts.values())
        if readers is None:
            raise ParlourError(
                ErrorCode.UNREACHABLE, "the arena cannot look up accounts; try again"
            )
        for name in (name for name, count in readers.items() if count is None):
            raise ParlourError(
                ErrorCode.UNKNOWN_ACCOUNT, f"entrants: there is no account '{printable(name)}'"
            )
        return StoredTournament(
            Scheduler.create(tournament_id, terms, order.seed, order.hashes),
            datetime.now(UTC),
            submitted=order.submitted,
            scheme=order.scheme,
            is_migrated=True,
            **belonging._asdict(),
        )

    async def _rerun(
        self,
        transaction: Transaction,
        access: Access | None,
        first: StoredTournament,
        order: arena.RerunEntrant,
    ) -> StoredTournament:
        rerun_id = _id_of(order)
        if any(amendment.rerun == rerun_id for amendment in first.amendments):
            return await StoredTournament.load(transaction, rerun_id)
        rerun = await rerun_entrant(transaction, access, first, order, rerun_id, self._presence)
        await self._enter(transaction, rerun_id)
        transaction.put(TOURNAMENTS, first.id, first)
        return rerun

    async def _enter(self, transaction: Transaction, tournament_id: str) -> None:
        if await self.store.redis.scard(OPEN) >= MAX_OPEN:
            raise ParlourError(
                ErrorCode.TOO_MANY, f"a hall has at most {MAX_OPEN} unfinished tournaments"
            )
        transaction.run("SADD", OPEN, tournament_id)

    async def _set_scheme(
        self, transaction: Transaction, sender: str, stored: Either, order: SetScheme
    ) -> None:
        if order.scheme:
            entrants = stored.references if isinstance(stored, Marking) else stored.terms.entrants
            check_scheme(order.scheme, [entrant.name for entrant in entrants])
            stored.scheme = order.scheme
        if isinstance(stored, Marking) and (order.shows_deals or order.is_published):
            note_shown(transaction, stored)
            stored.published = dict(stored.current) if order.is_published else stored.published
        if order.is_published is None:
            return
        marks, stored.is_published = [], order.is_published
        if order.is_published:
            scheme = required_scheme(stored.scheme)
            marks = await self._queries.present_marks(transaction, stored, scheme)
        if assignment := await load_assignment(transaction, stored.assignment_id):
            await note_publication(transaction, assignment, stored.id, sender, marks)
        save_marks(transaction, stored.id, stored.course_id, marks)

    async def _open_ids(self) -> list[str]:
        return sorted(each.decode() for each in await self.store.redis.smembers(OPEN))

    async def _refresh_presence(self) -> None:
        reading, names = Transaction(self.store), list[str]()
        for tournament_id in await self._open_ids():
            names += (await StoredTournament.load(reading, tournament_id)).connecting.values()
        await self._presence.refresh(names)

    async def _advance_all(self) -> None:
        for tournament_id in await self._open_ids():
            await transact(self.store, self.bus, partial(self._advance, tournament_id))
        for marking_id in await self.store.redis.smembers(OPEN_MARKINGS):
            await transact(self.store, self.bus, partial(markings.advance, marking_id.decode()))

    async def _advance(self, tournament_id: str, transaction: Transaction) -> None:
        stored, now = await StoredTournament.load(transaction, tournament_id), time.time()
        before = msgspec.json.encode(stored)
        for game_id in await self.store.fields(owed_key(ARENA)):
            if game_id in stored.scheduler.playing:
                await stored.count(transaction, game_id, now)
        await stored.advance(transaction, self._presence, now)
        if msgspec.json.encode(stored) != before:  # an idle tournament costs no write
            transaction.put(TOURNAMENTS, tournament_id, stored)


def _id_of(order: arena.OpenTournament | arena.RerunEntrant) -> str:
    """Derive the id from the request's, so that a request sent twice opens one tournament."""
    return blake2b((order.id or token_hex()).encode(), digest_size=4).hexdigest()
