"""Answers queries about tournaments. Anyone may ask, so costly answers are cached."""

import asyncio
import time
from typing import Final, NamedTuple, TypeAlias

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR
from parlour._store.privacy import load_privacy, require_admitted, require_results, sees_results
from parlour._store.store import Store
from parlour._store.stored_accounts import require_operator
from parlour._store.transaction import Transaction
from parlour.messages import Reply, arena
from parlour.messages.arena import MAX_PAIRED_ENTRANTS
from parlour.messages.marks import GetMarks, MarksFound
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.service.games import list_games
from parlour_arena.service.presence import Presence
from parlour_arena.service.stored_tournament import ALL, TOURNAMENTS, StoredTournament, outcomes_key
from parlour_arena.standings.amendments import amend
from parlour_arena.standings.game_rows import game_rows
from parlour_course.marks.marking import marks
from parlour_course.marks.scheme import scheme_fault

MAX_LISTED: Final = 100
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
        self._cached: dict[tuple[str, bool], _Cached] = {}

    async def answer(self, sender: str, request: Query) -> Reply:
        privacy, reading = await load_privacy(self._store), Transaction(self._store)
        require_admitted(privacy, sender)
        if isinstance(request, arena.ListTournaments):
            ids = [each.decode() for each in await self._store.redis.lrange(ALL, 0, MAX_LISTED - 1)]
            await reading.prefetch((TOURNAMENTS, each) for each in ids)
            listed = [await StoredTournament.load(reading, each) for each in ids]
            tournaments = [_seen_by(sender, each.public(self._presence)) for each in listed]
            return arena.TournamentsListed(id=request.id, tournaments=tournaments)
        stored = await StoredTournament.load(reading, request.tournament)
        match request:
            case arena.GetTournament():
                tournament = _seen_by(sender, stored.public(self._presence))
                return arena.TournamentFound(id=request.id, tournament=tournament)
            case arena.ListTournamentGames():
                only = None if sees_results(privacy, sender) else sender
                return await list_games(self._store, stored.scheduler, request, only)
            case arena.ListGameRows():
                require_operator(sender)
                return await self._game_rows(stored.public(self._presence), request)
            case GetMarks():
                return await self._marks(sender, stored, request)
        require_results(privacy, sender)
        return await self._find_standings(sender, stored, request)

    async def _find_standings(
        self, sender: str, stored: StoredTournament, request: arena.GetStandings
    ) -> arena.StandingsFound:
        cached = await self._standings(stored, is_amended=not request.first)
        found = cached.standings
        has_pairs = request.pairs and len(found.rows) <= MAX_PAIRED_ENTRANTS
        now = stored.public(self._presence)
        now = replace(now, terms=found.tournament.terms, hand_ins=found.tournament.hand_ins)
        pairs = found.pairs if has_pairs else []
        found = replace(found, tournament=_seen_by(sender, now), pairs=pairs)
        if sender == OPERATOR:
            found = replace(found, amendments=[] if request.first else stored.amendments)
        elif found.provenance:
            found = replace(found, provenance=replace(found.provenance, seed=None))
        behind = now.played - cached.played
        return arena.StandingsFound(id=request.id, standings=found, behind=behind)

    async def _marks(self, sender: str, stored: StoredTournament, request: GetMarks) -> MarksFound:
        if sender != OPERATOR and not (stored.is_published and stored.scheme):
            raise ParlourError(ErrorCode.FORBIDDEN, "the marks have not been published")
        if stored.scheme is None:
            raise scheme_fault(
                "the tournament has no scheme; add [marks] to its file, and name that"
            )
        result = (await self._standings(stored, is_amended=True)).standings
        found = marks(replace(result, amendments=stored.amendments), stored.scheme)
        return MarksFound(
            id=request.id,
            marks=[mark for mark in found if sender in (OPERATOR, mark.player)],
            scheme=stored.scheme,
            is_published=stored.is_published,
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


def _seen_by(sender: str, tournament: arena.Tournament) -> arena.Tournament:
    """Leave out the others' hand-ins, which are none of the sender's business."""
    names = {each.name for each in tournament.terms.entrants if sender in (OPERATOR, each.player)}
    own = {name: hand_in for name, hand_in in tournament.hand_ins.items() if name in names}
    return replace(tournament, hand_ins=own)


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
