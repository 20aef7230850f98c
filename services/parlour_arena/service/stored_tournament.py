"""A tournament on a hall, and what each step writes to Redis.

tournaments        hash  tournament -> its StoredTournament
tournaments:open   set   those with anything left to do
tournaments:all    list  every one, the newest first
outcomes:ID        list  an Outcome for each game, in the order of their ends
"""

from datetime import UTC, datetime
from typing import Final, Literal

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol.internal_messages import Wake
from parlour._protocol.names import is_player
from parlour._protocol.routes import TABLES, to_service
from parlour._referee.journal import Seating
from parlour._store import stored_games
from parlour._store.redis_snapshot import OUTCOMES_PREFIX
from parlour._store.stored_jobs import RunnerJob, drop_job, queue_job
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.messages.arena import ARENA, Amendment, Entrant, HandIn, Tournament
from parlour.messages.marks import Scheme
from parlour_arena.schedule.house_version import changed_house_bots, require_same_house_bots
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.schedule.scheduler import Scheduler
from parlour_arena.service.presence import Presence
from parlour_arena.standings.amendments import all_entrants
from parlour_course.hand_ins.held_version import held_version

TOURNAMENTS: Final = "tournaments"
OPEN: Final = "tournaments:open"
ALL: Final = "tournaments:all"
MAX_GAMES_IN_PLAY: Final = 100
"""The most games that a tournament has in play."""


def outcomes_key(tournament_id: str) -> str:
    return OUTCOMES_PREFIX + tournament_id


class StoredTournament(msgspec.Struct):
    """A tournament as Redis stores it, with its secret."""

    scheduler: Scheduler
    opened: datetime
    state: Literal["waiting", "playing", "paused", "done", "cancelled"] = "waiting"
    started: float = 0.0
    sealed: dict[str, int] = {}
    """The deal of each game that has ended while other tables are still playing that deal."""
    submitted: list[str] = []
    as_of: Literal["start", "deadline"] = "start"
    hand_ins: dict[str, HandIn] | None = None
    """The version that each entrant of `submitted` plays. It is None until play begins."""
    scheme: Scheme | None = None
    is_published: bool = False
    amendments: list[Amendment] = []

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

    @property
    def _has_other_house_bots(self) -> bool:
        return bool(changed_house_bots(self.scheduler.terms, self.scheduler.house_edition))

    @property
    def connecting(self) -> dict[int, str]:
        """The accounts whose bots must connect for the games that are left, by entrant."""
        entrants, scheduler = self.scheduler.terms.entrants, self.scheduler
        seated = {
            who for game in (*scheduler.waiting, *scheduler.playing.values()) for who in game.seats
        }
        return {
            number: entrant.player
            for number, entrant in enumerate(entrants)
            if is_player(entrant.player)
            and entrant.name not in self.submitted
            and (scheduler.chosen_games is None or number in seated)
        }

    def public(self, presence: Presence) -> Tournament:
        scheduler, terms = self.scheduler, self.scheduler.terms
        awaited = {} if self.has_ended else self.connecting
        return Tournament(
            id=scheduler.id,
            terms=terms,
            opened=self.opened,
            state=self.state,
            games=scheduler.games,
            played=scheduler.played,
            in_play=len(scheduler.playing),
            absent=[
                terms.entrants[number].name
                for number in awaited
                if not presence.is_connected(awaited[number])
            ],
            hand_ins=self.hand_ins or {},
            has_marks=self.is_published,
        )

    def start(self, now: float) -> None:
        self._require_unfinished()
        require_same_house_bots(self.scheduler.terms, self.scheduler.house_edition)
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
            if self._versions(fixture):
                drop_job(transaction, game_id)
                stored_games.owe_result(transaction, ARENA, game_id)
                continue
            seats = self.scheduler.game_spec(fixture).seating.seats
            stored_games.reseat_game(
                transaction, self.scheduler.terms.game, game_id, Seating(seats, closed=True)
            )

    async def count(self, transaction: Transaction, game_id: str, now: float) -> None:
        """Count a game that has ended. It stops being owed in the same commit, so counts once."""
        scheduler = self.scheduler
        stored_games.drop_owed_result(transaction, ARENA, game_id)
        fixture = scheduler.playing[game_id]
        self.sealed[game_id] = fixture.deal
        record = None
        if self.state != "cancelled":
            record = await stored_games.load_record(transaction.store, game_id)
        if record is None:
            del scheduler.playing[game_id]
            return
        outcome = Outcome.of(fixture, record)
        if self._has_other_house_bots:  # they finished this game, so it cannot count
            outcome = replace(outcome, aborted=True)
        scheduler.count(outcome, now)
        transaction.run("RPUSH", outcomes_key(scheduler.id), msgspec.json.encode(outcome))

    async def advance(self, transaction: Transaction, presence: Presence, now: float) -> None:
        """Do whatever is due."""
        scheduler, terms = self.scheduler, self.scheduler.terms
        if not self.has_ended and self._has_other_house_bots:
            self.state = "paused"
        missing = {
            entrant: presence.missed_for(name)
            for entrant, name in self.connecting.items()
            if not presence.is_connected(name)
        }
        waited = (datetime.fromtimestamp(now, UTC) - self.opened).total_seconds()
        if self.state == "waiting" and (not missing or waited >= terms.wait):
            self.start(now)
        if self.state == "playing" and await self._has_hand_ins(transaction):
            scheduler.stop_if_due(now - self.started)
            absent = {who for who, seconds in missing.items() if seconds > terms.time.startup}
            unplayable = {name for name, held in (self.hand_ins or {}).items() if not held.version}
            absent |= {
                number for number, each in enumerate(terms.entrants) if each.name in unplayable
            }
            for fixture in scheduler.begin(
                now, MAX_GAMES_IN_PLAY, terms.at_once, absent, missing.keys()
            ):
                spec = scheduler.game_spec(fixture)
                stored_games.set_sealed(transaction, spec.id, is_sealed=True)
                if versions := self._versions(fixture):
                    job = RunnerJob(id=spec.id, game=spec.game, versions=versions, spec=spec)
                    queue_job(transaction, job)
                else:
                    stored_games.open_game(transaction, spec)
        if not self.has_ended and scheduler.is_done:
            self.state = "done"
        self._unseal(transaction)
        if self.has_ended and not scheduler.playing:
            transaction.run("SREM", OPEN, scheduler.id)

    def rename(self, name: str, alias: str) -> None:
        """Give an erased account its alias. It forfeits any games that are left."""
        scheduler = self.scheduler
        everyone = all_entrants(scheduler.terms.entrants, self.amendments)
        for old in (entrant for entrant in everyone if entrant.player == name):
            new = Entrant(alias, alias)
            entrants = [new if entrant == old else entrant for entrant in scheduler.terms.entrants]
            scheduler.terms = replace(scheduler.terms, entrants=entrants)
            self.submitted = [alias if each == old.name else each for each in self.submitted]
            if self.hand_ins and old.name in self.hand_ins:
                self.hand_ins[alias] = self.hand_ins.pop(old.name)
            if scheduler.provenance:
                scheduler.provenance.hashes.pop(old.name, None)
            self.amendments = [
                replace(change, entrant=new, reason="erased") if change.entrant == old else change
                for change in self.amendments
            ]

    async def _has_hand_ins(self, transaction: Transaction) -> bool:
        """Settle which versions play. Return False while one that came in time awaits its trial."""
        if self.hand_ins is not None or not self.submitted:
            return True
        terms, start = self.scheduler.terms, datetime.fromtimestamp(self.started, UTC)
        held = {
            entrant.name: await held_version(
                transaction, terms.game, entrant.player, self.as_of, start
            )
            for entrant in terms.entrants
            if entrant.name in self.submitted
        }
        if any(each.is_awaited for each in held.values()):
            return False
        self.hand_ins = {name: each.hand_in for name, each in held.items()}
        if self.scheduler.provenance:
            digests = {name: each.digest for name, each in held.items() if each.digest}
            self.scheduler.provenance.hashes.update(digests)
        return True

    def _versions(self, fixture: Fixture) -> dict[str, int]:
        """The version of each handed-in bot at the table, by account."""
        present = (self.scheduler.terms.entrants[who] for who in fixture.present)
        found = {each.player: (self.hand_ins or {}).get(each.name) for each in present}
        return {player: held.version for player, held in found.items() if held and held.version}

    def _unseal(self, transaction: Transaction) -> None:
        open_deals = self.scheduler.open_deals
        free = [game_id for game_id, deal in self.sealed.items() if deal not in open_deals]
        for game_id in free:
            del self.sealed[game_id]
            stored_games.set_sealed(transaction, game_id, is_sealed=False)
            stored_games.owe_result(transaction, TABLES, game_id)
        if free:
            transaction.post(to_service(TABLES), Wake())

    def _require_unfinished(self) -> None:
        if self.has_ended:
            raise ParlourError(ErrorCode.HAS_ENDED, f"the tournament is {self.state}")
