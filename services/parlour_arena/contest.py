"""A tournament on a hall, and what each step writes to Redis.

tournaments        hash  tournament -> its Contest
tournaments:open   set   those with anything left to do
tournaments:all    list  every one, the newest first
outcomes:ID        list  an Outcome for each game, in the order of their ends
"""

from datetime import UTC, datetime
from typing import Final, Literal

import msgspec

from parlour._hall.games import SEALED, load_record, open_game, owed_key, reseat_game
from parlour._hall.nudges import Wake
from parlour._hall.routes import TABLES, to_service
from parlour._hall.transaction import Transaction
from parlour._names import house_bot_of
from parlour._referee.journal import Seating
from parlour._text import printable
from parlour.errors import ParlourError
from parlour.messages.arena import ARENA, Terms, Tournament
from parlour_arena.outcome import Outcome
from parlour_arena.presence import Presence
from parlour_arena.scheduler import Scheduler

CONTESTS: Final = "tournaments"
OPEN: Final = "tournaments:open"
ALL: Final = "tournaments:all"
ROOM: Final = 100
"""The most games that a tournament has in play."""


def outcomes_key(tournament_id: str) -> str:
    return f"outcomes:{tournament_id}"


def accounts_of(terms: Terms) -> dict[int, str]:
    """By entrant, for those who are not house bots."""
    players = enumerate(entrant.player for entrant in terms.entrants)
    return {number: name for number, name in players if house_bot_of(name) is None}


class Contest(msgspec.Struct):
    """A tournament, with what only the hall may know of it."""

    scheduler: Scheduler
    opened: datetime
    state: Literal["waiting", "playing", "paused", "done", "cancelled"] = "waiting"
    started: float = 0.0
    sealed: dict[str, int] = {}
    """The games that have ended while their deal has not, with that deal."""

    @classmethod
    async def load(cls, transaction: Transaction, tournament_id: str) -> "Contest":
        contest = await transaction.get(CONTESTS, tournament_id.strip().lower(), Contest)
        if contest is None:
            raise ParlourError(
                "unknown-tournament", f"there is no tournament '{printable(tournament_id)}'"
            )
        return contest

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
            seats = self.scheduler.charter(fixture).seating.seats
            reseat_game(
                transaction, self.scheduler.terms.game, game_id, Seating(seats, closed=True)
            )

    async def count(self, transaction: Transaction, game_id: str, now: float) -> None:
        """The debt is struck out in the commit that counts it, so a game counts exactly once."""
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
            if terms.stop_after and scheduler.begun and now - self.started >= terms.stop_after:
                scheduler.cut_short()
            absent = {it for it, seconds in missing.items() if seconds > terms.time.startup}
            for fixture in scheduler.begin(now, ROOM, terms.at_once, absent, missing.keys()):
                charter = scheduler.charter(fixture)
                transaction.run("SADD", SEALED, charter.id)
                open_game(transaction, charter)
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
            raise ParlourError("has-ended", f"the tournament is {self.state}")
