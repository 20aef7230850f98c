"""A tournament on a hall, and what each step writes to Redis.

tournaments        hash  tournament -> its StoredTournament
tournaments:open   set   those with anything left to do
tournaments:all    list  every one, and every marking, the newest first
outcomes:ID        list  an Outcome for each game, in the order of their ends
"""

from datetime import UTC, datetime
from typing import Any, Final, Literal, TypeAlias

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol.internal_messages import Wake
from parlour._protocol.names import is_player
from parlour._protocol.routes import TABLES, to_service
from parlour._referee.journal import GameSpec, Seating
from parlour._store import stored_games
from parlour._store.redis_snapshot import OUTCOMES_PREFIX
from parlour._store.stored_jobs import RunnerJob, drop_job, queue_job
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.messages.arena import ARENA, Amendment, Entrant, HandIn, Terms, Tournament
from parlour.messages.marks import Scheme
from parlour_arena.schedule.house_version import changed_house_bots, require_same_house_bots
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.schedule.scheduler import Scheduler
from parlour_arena.service.presence import Presence
from parlour_arena.standings.amendments import all_entrants
from parlour_course.assignments.stored import load_assignment
from parlour_course.courses.stored import load_course, nicknames_in
from parlour_course.hand_ins.played import awaits_trial, hand_in_of
from parlour_course.hand_ins.work import Work
from parlour_course.marks.plan import Marking
from parlour_course.marks.stored import load_marking

TOURNAMENTS: Final = "tournaments"
OPEN: Final = "tournaments:open"
ALL: Final = "tournaments:all"
MAX_GAMES_IN_PLAY: Final = 100
"""The most games that a tournament has in play."""


def outcomes_key(tournament_id: str) -> str:
    return OUTCOMES_PREFIX + tournament_id


def unknown_tournament(typed: str) -> ParlourError:
    return ParlourError(
        ErrorCode.UNKNOWN_TOURNAMENT, f"there is no tournament '{printable(typed)}'"
    )


class StoredTournament(msgspec.Struct):
    """A tournament as Redis stores it, with its secret."""

    scheduler: Scheduler
    opened: datetime
    state: Literal["waiting", "playing", "paused", "done", "cancelled"] = "waiting"
    started: float = 0.0
    sealed: dict[str, int] = {}
    """The deal of each game that has ended while other tables are still playing that deal."""
    submitted: list[str] = []
    hand_ins: dict[str, HandIn] | None = None
    """The version that each entrant of `submitted` plays. It is None until play begins."""
    scheme: Scheme | None = None
    is_published: bool = False
    amendments: list[Amendment] = []
    course_id: str = ""
    assignment_id: str = ""
    teams: tuple[str, ...] = ()
    """The names of the entrants that are teams."""
    limits: dict[str, Any] | None = None
    """The sandbox's limits when play began. An appeal is played under them too."""
    follows_assignment: bool = False
    """Whether its marks follow the assignment's deadlines. Those of format 2 stand as they were."""
    is_migrated: bool = False
    """False in a tournament as format 2 stored it."""

    @classmethod
    async def load(cls, transaction: Transaction, tournament_id: str) -> "StoredTournament":
        stored = await transaction.get(TOURNAMENTS, tournament_id.strip().lower(), StoredTournament)
        if stored is None:
            raise unknown_tournament(tournament_id)
        return stored

    @property
    def id(self) -> str:
        return self.scheduler.id

    @property
    def terms(self) -> Terms:
        return self.scheduler.terms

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
                await self._begin_game(transaction, fixture)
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
            new = Entrant(old.name if old.name in self.teams else alias, alias)
            entrants = [new if entrant == old else entrant for entrant in scheduler.terms.entrants]
            scheduler.terms = replace(scheduler.terms, entrants=entrants)
            self.submitted = [new.name if each == old.name else each for each in self.submitted]
            if self.hand_ins and old.name in self.hand_ins:
                self.hand_ins[new.name] = self.hand_ins.pop(old.name)
            if scheduler.provenance:
                scheduler.provenance.hashes.pop(old.name, None)
            self.amendments = [
                replace(change, entrant=new, reason="erased") if change.entrant == old else change
                for change in self.amendments
            ]

    async def _has_hand_ins(self, transaction: Transaction) -> bool:
        """Settle which versions play. Return False while one that may count awaits its trial."""
        if self.hand_ins is not None or not self.submitted:
            return True
        assignment = await load_assignment(transaction, self.assignment_id)
        entrants = [each for each in self.scheduler.terms.entrants if each.name in self.submitted]
        self.hand_ins = {entrant.name: HandIn() for entrant in entrants}
        if assignment is None:
            return True
        works = await Work.load_all(transaction, assignment, [each.player for each in entrants])
        if any(awaits_trial(works[entrant.player]) for entrant in entrants):
            self.hand_ins = None
            return False
        self.hand_ins = {entrant.name: hand_in_of(works[entrant.player]) for entrant in entrants}
        self.limits, self.follows_assignment = assignment.terms.limits, True
        if self.scheduler.provenance:
            digests = {name: each.digest for name, each in self.hand_ins.items() if each.digest}
            self.scheduler.provenance.hashes.update(digests)
        return True

    async def _begin_game(self, transaction: Transaction, fixture: Fixture) -> None:
        spec = await self._in_course(transaction, self.scheduler.game_spec(fixture))
        stored_games.set_sealed(transaction, spec.id, is_sealed=True)
        if versions := self._versions(fixture):
            job = RunnerJob(
                id=spec.id,
                assignment_id=self.assignment_id,
                versions=versions,
                spec=spec,
                limits=self.limits,
            )
            queue_job(transaction, job)
        else:
            stored_games.open_game(transaction, spec)

    async def _in_course(self, transaction: Transaction, spec: GameSpec) -> GameSpec:
        """A class's game is unrated, since the leaderboard would show it to the whole hall."""
        course = await load_course(transaction, self.course_id) if self.course_id else None
        if course is None:
            return spec
        seats = spec.seating.seats
        nicknames = await nicknames_in(transaction, course, [seat.name for seat in seats])
        return replace(
            spec,
            seating=Seating(
                [replace(seat, nickname=nicknames.get(seat.name, "")) for seat in seats]
            ),
            rated=spec.rated and course.is_for_everyone,
            course_id=course.id,
            assignment_id=self.assignment_id,
        )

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


Either: TypeAlias = StoredTournament | Marking
"""To those who ask, a marking is a tournament too."""


async def load_either(transaction: Transaction, tournament_id: str) -> Either:
    marking = await load_marking(transaction, tournament_id)
    return marking or await StoredTournament.load(transaction, tournament_id)
