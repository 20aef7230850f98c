"""A tournament on a hall, and what each step writes to Redis.

tournaments        hash  tournament -> its StoredTournament
tournaments:open   set   those with anything left to do
tournaments:all    list  every one, the newest first
outcomes:ID        list  an Outcome for each game, in the order of their ends
"""

from datetime import UTC, datetime
from typing import Final, Literal

import msgspec

from parlour._protocol import TABLES, house_bot_of, to_service
from parlour._referee import Seating
from parlour._service import (
    SEALED,
    Transaction,
    Wake,
    load_record,
    open_game,
    owed_key,
    reseat_game,
)
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import ARENA, Terms, Tournament
from parlour_arena.outcome import Outcome
from parlour_arena.presence import Presence
from parlour_arena.scheduler import Scheduler

TOURNAMENTS: Final = "tournaments"
OPEN: Final = "tournaments:open"
ALL: Final = "tournaments:all"
MAX_GAMES_IN_PLAY: Final = 100
"""The most games that a tournament has in play."""


def outcomes_key(tournament_id: str) -> str:
    return f"outcomes:{tournament_id}"


def accounts_of(terms: Terms) -> dict[int, str]:
    """By entrant, for those who are not house bots."""
    players = enumerate(entrant.player for entrant in terms.entrants)
    return {number: name for number, name in players if house_bot_of(name) is None}


class StoredTournament(msgspec.Struct):
    """A tournament as Redis stores it, with its secret."""

    scheduler: Scheduler
    opened: datetime
    state: Literal["waiting", "playing", "paused", "done", "cancelled"] = "waiting"
    started: float = 0.0
    sealed: dict[str, int] = {}
    """The games that have ended while their deal has not, with that deal."""

    @classmethod
    async def load(cls, transaction: Transaction, tournament_id: str) -> "StoredTournament":
        stored = await transaction.get(TOURNAMENTS, tournament_id.strip().lower(), StoredTournament)
        if stored is None:
            raise ParlourError(
                ErrorCode.UNKNOWN_TOURNAMENT, f"there is no tournament '{printable(tournament_id)}'"
            )
        return stored

    @property
    def has_ended(self) -> bool:
        return self.state in ("done", "cancelled")

    def public(self, presence: Presence) -> Tournament:
        scheduler, terms = self.scheduler, self.scheduler.terms
        awaited = {} if self.has_ended else accounts_of(terms)
        return Tournament(
            id=scheduler.id,
            terms=terms,
            opened=self.opened,
            state=self.state,
            games=scheduler.games,
            played=scheduler.played,
            in_play=len(scheduler.playing),
            absent=[
                terms.entrants[it].name for it in awaited if not presence.is_connected(awaited[it])
            ],
        )

    def start(self, now: float) -> None:
        self._require_unfinished()
        if self.state != "playing":
            self.state, self.started = "playing", now

    def pause(self) -> None:
        self._require_unfinished()
        self.state = "paused"

    def cancel(self, transaction: Transaction) -> None:
        if self.state == "cancelled":
            return
        self._require_unfinished()
        self.state, self.scheduler.waiting = "cancelled", []
        for game_id, fixture in self.scheduler.playing.items():
            seats = self.scheduler.game_spec(fixture).seating.seats
            reseat_game(
                transaction, self.scheduler.terms.game, game_id, Seating(seats, closed=True)
            )

    async def count(self, transaction: Transaction, game_id: str, now: float) -> None:
        """The game leaves the list of owed results in the same commit, so it counts once."""
        scheduler = self.scheduler
        transaction.delete(owed_key(ARENA), game_id)
        fixture = scheduler.playing[game_id]
        self.sealed[game_id] = fixture.deal
        record = await load_record(transaction.store, game_id)
        if record is None or self.state == "cancelled":
            del scheduler.playing[game_id]
            return
        outcome = Outcome.of(fixture, record)
        scheduler.count(outcome, now)
        transaction.run("RPUSH", outcomes_key(scheduler.id), msgspec.json.encode(outcome))

    def advance(self, transaction: Transaction, presence: Presence, now: float) -> None:
        """Do whatever is due."""
        scheduler, terms = self.scheduler, self.scheduler.terms
        missing = {
            entrant: presence.missed_for(name)
            for entrant, name in accounts_of(terms).items()
            if not presence.is_connected(name)
        }
        waited = (datetime.fromtimestamp(now, UTC) - self.opened).total_seconds()
        if self.state == "waiting" and (not missing or waited >= terms.wait):
            self.start(now)
        if self.state == "playing":
            scheduler.stop_if_due(now - self.started)
            absent = {it for it, seconds in missing.items() if seconds > terms.time.startup}
            for fixture in scheduler.begin(
                now, MAX_GAMES_IN_PLAY, terms.at_once, absent, missing.keys()
            ):
                spec = scheduler.game_spec(fixture)
                transaction.run("SADD", SEALED, spec.id)
                open_game(transaction, spec)
        if not self.has_ended and scheduler.is_done:
            self.state = "done"
        self._unseal(transaction)
        if self.has_ended and not scheduler.playing:
            transaction.run("SREM", OPEN, scheduler.id)

    def _unseal(self, transaction: Transaction) -> None:
        open_deals = self.scheduler.open_deals
        free = [game_id for game_id, deal in self.sealed.items() if deal not in open_deals]
        for game_id in free:
            del self.sealed[game_id]
            transaction.run("SREM", SEALED, game_id)
            transaction.put(owed_key(TABLES), game_id, None)
        if free:
            transaction.post(to_service(TABLES), Wake())

    def _require_unfinished(self) -> None:
        if self.has_ended:
            raise ParlourError(ErrorCode.HAS_ENDED, f"the tournament is {self.state}")
