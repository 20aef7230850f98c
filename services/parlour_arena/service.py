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

from parlour._hall.games import owed_key
from parlour._hall.nudges import Wake
from parlour._hall.routes import to_sender
from parlour._hall.service import Received, Service
from parlour._hall.settings import Settings
from parlour._hall.transaction import Transaction, transact
from parlour._names import OPERATOR
from parlour._text import printable
from parlour.errors import ParlourError
from parlour.messages import Error, Reply
from parlour.messages.arena import (
    ARENA,
    ArenaCommand,
    ArenaOrder,
    CancelTournament,
    OpenTournament,
    PauseTournament,
    StartTournament,
    TournamentFound,
)
from parlour_arena.contest import ALL, CONTESTS, OPEN, Contest, accounts_of
from parlour_arena.noticeboard import Noticeboard
from parlour_arena.presence import Presence
from parlour_arena.scheduler import Scheduler
from parlour_arena.terms import checked

MAX_OPEN: Final = 20

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    presence = Presence(settings.broker_url)
    try:
        await Arena(settings, presence).run()
    finally:
        await presence.close()


class Arena(Service):
    decoder = msgspec.json.Decoder(ArenaCommand | Wake)

    def __init__(self, settings: Settings, presence: Presence) -> None:
        super().__init__(ARENA, settings)
        self._presence = presence
        self._board = Noticeboard(self.store, presence)

    async def handle(self, received: Iterator[Received]) -> None:
        is_owed = False
        for delivery, message in received:
            if isinstance(message, Wake):
                is_owed = True
            else:
                reply = await self._reply(delivery.sender, message)
                self.bus.post(to_sender(delivery.sender, delivery.reply_to), reply)
        if is_owed:
            await self._advance_all()

    async def sweep(self, replicas: set[str]) -> None:
        await self._survey()
        await self._advance_all()

    def forget(self) -> None:
        self._presence.forget()

    async def _reply(self, sender: str, request: ArenaCommand) -> Reply:
        try:
            if not isinstance(request, ArenaOrder):
                return await self._board.answer(request)
            if sender != OPERATOR:
                raise ParlourError("forbidden", "only an operator runs tournaments")
            tournament_id = await transact(self.store, self.bus, partial(self._obey, request))
        except ParlourError as error:
            return Error(id=request.id, code=error.code, message=error.message)
        log.info(type(request).__name__, tournament=tournament_id)
        await self._survey()
        contest = await transact(self.store, self.bus, partial(self._advance, tournament_id))
        return TournamentFound(id=request.id, tournament=contest.public(self._presence))

    async def _obey(self, order: ArenaOrder, transaction: Transaction) -> str:
        if isinstance(order, OpenTournament):
            contest = await self._open(order, transaction)
        else:
            contest = await Contest.load(transaction, order.tournament)
        match order:
            case StartTournament():
                contest.start(time.time())
            case PauseTournament():
                contest.pause()
            case CancelTournament():
                contest.cancel(transaction)
        transaction.put(CONTESTS, contest.scheduler.id, contest)
        return contest.scheduler.id

    async def _open(self, order: OpenTournament, transaction: Transaction) -> Contest:
        # The id follows from the request's, so a request that is sent twice opens one tournament.
        tournament_id = blake2b((order.id or token_hex()).encode(), digest_size=4).hexdigest()
        if existing := await transaction.get(CONTESTS, tournament_id, Contest):
            return existing
        terms = checked(order.terms)
        if await self.store.redis.scard(OPEN) >= MAX_OPEN:
            raise ParlourError("too-many", f"a hall has at most {MAX_OPEN} unfinished tournaments")
        readers = await self._presence.readers(accounts_of(terms).values())
        if readers is None:
            raise ParlourError("unreachable", "the arena cannot look up accounts; try again")
        for name in (name for name, count in readers.items() if count is None):
            raise ParlourError(
                "unknown-account", f"entrants: there is no account '{printable(name)}'"
            )
        transaction.run("SADD", OPEN, tournament_id)
        transaction.run("LPUSH", ALL, tournament_id)
        return Contest(Scheduler.create(tournament_id, terms, order.seed), datetime.now(UTC))

    async def _open_ids(self) -> list[str]:
        return sorted(each.decode() for each in await self.store.redis.smembers(OPEN))

    async def _survey(self) -> None:
        contests = [
            await Contest.load(Transaction(self.store), it) for it in await self._open_ids()
        ]
        await self._presence.survey(
            name for it in contests for name in accounts_of(it.scheduler.terms).values()
        )

    async def _advance_all(self) -> None:
        for tournament_id in await self._open_ids():
            await transact(self.store, self.bus, partial(self._advance, tournament_id))

    async def _advance(self, tournament_id: str, transaction: Transaction) -> Contest:
        contest, now = await Contest.load(transaction, tournament_id), time.time()
        before = msgspec.json.encode(contest)
        for game_id in await self.store.fields(owed_key(ARENA)):
            if game_id in contest.scheduler.playing:
                await contest.count(transaction, game_id, now)
        contest.advance(transaction, self._presence, now)
        if msgspec.json.encode(contest) != before:  # an idle tournament costs no write
            transaction.put(CONTESTS, tournament_id, contest)
        return contest
