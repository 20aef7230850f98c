"""Answers queries about tournaments. Anyone may ask, so costly answers are cached."""

import asyncio
import time
from typing import Final, NamedTuple, TypeAlias

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._store.privacy import load_privacy, require_admitted, require_results, sees_results
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour.messages import Reply, arena
from parlour.messages.arena import MAX_PAIRED_ENTRANTS
from parlour.messages.marks import GetMarks, Mark, MarksFound, Scheme
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.service.disguise import Disguise
from parlour_arena.service.games import list_games
from parlour_arena.service.marking_queries import MarkingQueries
from parlour_arena.service.presence import Presence
from parlour_arena.service.stored_tournament import (
    ALL,
    TOURNAMENTS,
    Either,
    StoredTournament,
    load_either,
    outcomes_key,
    unknown_tournament,
)
from parlour_arena.standings.amendments import all_entrants, amend
from parlour_arena.standings.game_rows import game_rows
from parlour_course.assignments.published_marks import published_mark, published_marks
from parlour_course.assignments.stored import load_assignment
from parlour_course.audience import Audience
from parlour_course.courses.access import Rank, find_course
from parlour_course.courses.stored import load_course
from parlour_course.marks.final import final_marks
from parlour_course.marks.grading import marks
from parlour_course.marks.plan import Marking
from parlour_course.marks.scheme import scheme_fault
from parlour_course.marks.stored import MARKINGS

MAX_LISTED: Final = 100
MAX_SEARCHED: Final = 2000
"""How many of the latest tournaments are looked through for those that one may see."""
GAMES_PER_PAGE: Final = 1000
CACHE_FACTOR: Final = 20
"""Unfinished standings are cached for this many times as long as they took to compute."""

_outcomes: Final = msgspec.json.Decoder(Outcome)


Query: TypeAlias = (
    arena.ListTournaments
    | arena.GetTournament
    | arena.GetStandings
    | arena.ListGameRows
    | arena.ListTournamentGames
    | GetMarks
)


class _Cached(NamedTuple):
    standings: arena.Standings
    played: int
    basis: object
    """All else that the standings depend on."""
    stale_at: float


class TournamentQueries:
    def __init__(self, store: Store, presence: Presence) -> None:
        self._store = store
        self._presence = presence
        self._markings = MarkingQueries(store)
        self._cached: dict[tuple[str, bool], _Cached] = {}

    async def answer(self, sender: str, request: Query) -> Reply:
        privacy, reading = await load_privacy(self._store), Transaction(self._store)
        require_admitted(privacy, sender)
        audience = await Audience.load(self._store, sender)
        if isinstance(request, arena.ListTournaments):
            tournaments = await self._list(reading, audience, request.course)
            return arena.TournamentsListed(id=request.id, tournaments=tournaments)
        stored = await load_either(reading, request.tournament)
        if not _is_shown(audience, stored):
            raise unknown_tournament(request.tournament)
        disguise = await _disguise(audience, stored)
        is_staff = disguise.own_seats is None
        match request:
            case arena.GetTournament():
                tournament = disguise.tournament(await self.public(reading, stored))
                return arena.TournamentFound(id=request.id, tournament=tournament)
            case arena.ListTournamentGames():
                only = None if sees_results(privacy, sender) else disguise.own_seats
                if isinstance(stored, Marking):
                    return await self._markings.games(stored, request, disguise, only)
                return await list_games(self._store, stored.scheduler, request, disguise, only)
            case arena.ListGameRows() if not is_staff:
                raise ParlourError(ErrorCode.FORBIDDEN, "only staff may ask for that")
            case arena.ListGameRows():
                if isinstance(stored, Marking):
                    return await self._markings.game_rows(stored, request)
                return await self._game_rows(stored.public(self._presence), request)
            case GetMarks() if is_staff:
                return await self._all_marks(reading, stored, request)
            case GetMarks():
                return await _own_mark(reading, sender, stored, request)
        if not is_staff:
            require_results(privacy, sender)
        if not is_staff and isinstance(stored, Marking):
            stored = _as_published(stored)
        found = await self._find_standings(reading, stored, request)
        return replace(found, standings=disguise.standings(found.standings))

    async def public(self, reading: Transaction, stored: Either) -> arena.Tournament:
        """Return a tournament with the names of its course and its assignment."""
        course = await load_course(reading, stored.course_id)
        assignment = await load_assignment(reading, stored.assignment_id)
        if isinstance(stored, Marking):
            tournament = await self._markings.public(stored)
        else:
            tournament = stored.public(self._presence)
        return replace(
            tournament,
            course=course.name if course else "",
            is_archived=bool(course and course.is_archived),
            assignment=assignment.terms.title if assignment else "",
        )

    async def contest_marks(self, stored: StoredTournament, scheme: Scheme) -> list[Mark]:
        result = (await self._standings(stored, is_amended=True)).standings
        return marks(replace(result, amendments=stored.amendments), scheme)

    async def present_marks(
        self, reading: Transaction, stored: Either, scheme: Scheme
    ) -> list[Mark]:
        """Return each student's mark as it is now, whatever has been published."""
        if isinstance(stored, Marking):
            earned, played = await self._markings.marks(stored, scheme), stored.hand_ins
        else:
            earned = await self.contest_marks(stored, scheme)
            result = (await self._standings(stored, is_amended=True)).standings
            played = result.tournament.hand_ins if stored.follows_assignment else {}
        if (course := await load_course(reading, stored.course_id)) is None:
            return earned
        assignment = await load_assignment(reading, stored.assignment_id)
        return await final_marks(reading, course, assignment, earned, played, scheme)

    async def _list(
        self, reading: Transaction, audience: Audience, course: str
    ) -> list[arena.Tournament]:
        named = await find_course(reading, audience.account, course) if course else None
        ids = [each.decode() for each in await self._store.redis.lrange(ALL, 0, MAX_SEARCHED - 1)]
        listed: list[arena.Tournament] = []
        while ids and len(listed) < MAX_LISTED:
            some, ids = ids[:MAX_LISTED], ids[MAX_LISTED:]
            await reading.prefetch((key, each) for each in some for key in (TOURNAMENTS, MARKINGS))
            for stored in [await load_either(reading, each) for each in some]:
                if stored.course_id == named.course.id if named else _is_shown(audience, stored):
                    disguise = await _disguise(audience, stored)
                    listed.append(disguise.tournament(await self.public(reading, stored)))
        return listed[:MAX_LISTED]

    async def _find_standings(
        self, reading: Transaction, stored: Either, request: arena.GetStandings
    ) -> arena.StandingsFound:
        now = await self.public(reading, stored)
        if isinstance(stored, Marking):
            found, behind = await self._markings.standings(stored, is_first=request.first), 0
        else:
            cached = await self._standings(stored, is_amended=not request.first)
            found, behind = cached.standings, now.played - cached.played
        has_pairs = request.pairs and len(found.rows) <= MAX_PAIRED_ENTRANTS
        found = replace(
            found,
            tournament=replace(
                now, terms=found.tournament.terms, hand_ins=found.tournament.hand_ins
            ),
            pairs=found.pairs if has_pairs else [],
            amendments=[] if request.first else stored.amendments,
        )
        return arena.StandingsFound(id=request.id, standings=found, behind=behind)

    async def _all_marks(
        self, reading: Transaction, stored: Either, request: GetMarks
    ) -> MarksFound:
        scheme = required_scheme(request.scheme or stored.scheme)
        return MarksFound(
            id=request.id,
            marks=await self.present_marks(reading, stored, scheme),
            scheme=scheme,
            is_published=stored.is_published,
            published=list((await published_marks(reading, stored.id)).values()),
        )

    async def _game_rows(
        self, tournament: arena.Tournament, request: arena.ListGameRows
    ) -> arena.GameRowsListed:
        end = request.offset + GAMES_PER_PAGE
        stored = await self._store.redis.lrange(
            outcomes_key(tournament.id), request.offset, end - 1
        )
        rows = list(game_rows(tournament.id, tournament.terms, map(_outcomes.decode, stored)))
        has_more = len(stored) == GAMES_PER_PAGE
        return arena.GameRowsListed(id=request.id, rows=rows, next=end if has_more else None)

    async def _standings(self, stored: StoredTournament, *, is_amended: bool) -> _Cached:
        tournament, began = stored.public(self._presence), time.monotonic()
        amendments, reading = stored.amendments if is_amended else [], Transaction(self._store)
        rerun_ids = [amendment.rerun for amendment in amendments if amendment.rerun]
        reruns = [await StoredTournament.load(reading, rerun_id) for rerun_id in rerun_ids]
        done = [rerun.scheduler.id for rerun in reruns if rerun.state == "done"]
        key = tournament.id, is_amended
        basis = tournament.terms, tournament.hand_ins, amendments, done
        cached = self._cached.get(key)
        if (
            cached is None
            or cached.basis != basis
            or (
                cached.played != tournament.played
                and (tournament.state != "playing" or began >= cached.stale_at)
            )
        ):
            games = {
                each: await self._store.redis.lrange(outcomes_key(each), 0, -1)
                for each in (tournament.id, *done)
            }
            provenance = stored.scheduler.provenance
            fresh = await asyncio.to_thread(_work_out, tournament, games, amendments, provenance)
            stale_at = began + CACHE_FACTOR * (time.monotonic() - began)
            cached = self._cached[key] = _Cached(fresh, tournament.played, basis, stale_at)
            if len(self._cached) > MAX_LISTED:
                del self._cached[next(iter(self._cached))]
        return cached


def required_scheme(scheme: Scheme | None) -> Scheme:
    if scheme is None:
        raise scheme_fault("the tournament has no scheme; add [marks] to its file, and name that")
    return scheme


def _as_published(marking: Marking) -> Marking:
    if not marking.is_published:
        raise ParlourError(
            ErrorCode.FORBIDDEN, "the standings are closed until the marks are published"
        )
    return replace(marking, current=marking.published, first=marking.published)


def _is_shown(audience: Audience, stored: Either) -> bool:
    return not stored.course_id or audience.rank(stored.course_id) > Rank.OUTSIDER


async def _disguise(audience: Audience, stored: Either) -> Disguise:
    entrants = all_entrants(stored.terms.entrants, stored.amendments)
    if isinstance(stored, Marking):  # it keeps the runs of those who have left it since
        entrants += (run.entrant for run in stored.runs)
    return await Disguise.load(audience, stored.course_id, stored.assignment_id, entrants)


async def _own_mark(
    reading: Transaction, sender: str, stored: Either, request: GetMarks
) -> MarksFound:
    if not (stored.is_published and stored.scheme):
        raise ParlourError(ErrorCode.FORBIDDEN, "the marks have not been published")
    own = await published_mark(reading, stored.id, sender)
    found = [own] if own else []
    return MarksFound(
        id=request.id, marks=found, scheme=stored.scheme, is_published=True, published=found
    )


def _work_out(
    tournament: arena.Tournament,
    games: dict[str, list[bytes]],
    amendments: list[arena.Amendment],
    provenance: arena.Provenance | None,
) -> arena.Standings:
    from parlour_arena.standings.ranking import standings  # an idle hall need not load SciPy

    decoded = {name: list(map(_outcomes.decode, lines)) for name, lines in games.items()}
    amended = amend(tournament, decoded.pop(tournament.id), amendments, decoded)
    return standings(amended.tournament, amended.outcomes, provenance, amended.reruns)
