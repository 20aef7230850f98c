"""Answers queries about tournaments. Anyone may ask, so costly answers are cached."""

import asyncio
import time
from typing import Final, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from parlour._protocol import OPERATOR
from parlour._service import Store, Transaction
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Reply
from parlour.messages.arena import (
    GameRowsListed,
    GetStandings,
    GetTournament,
    ListGameRows,
    ListTournaments,
    Provenance,
    Standings,
    StandingsFound,
    Tournament,
    TournamentFound,
    TournamentsListed,
)
from parlour_arena.game_rows import game_rows
from parlour_arena.outcome import Outcome
from parlour_arena.presence import Presence
from parlour_arena.stored_tournament import ALL, StoredTournament, outcomes_key

MAX_LISTED: Final = 100
GAMES_PER_PAGE: Final = 1000
CACHE_FACTOR: Final = 20
"""Unfinished standings are cached for this many times as long as they took to compute."""

T = TypeVar("T")
_outcomes: Final = msgspec.json.Decoder(Outcome)


class _Cached(NamedTuple):
    standings: Standings
    stale_at: float


class TournamentQueries:
    def __init__(self, store: Store, presence: Presence) -> None:
        self._store = store
        self._presence = presence
        self._ended: dict[str, Tournament] = {}
        self._cached: dict[str, _Cached] = {}

    async def answer(
        self, sender: str, request: ListTournaments | GetTournament | GetStandings | ListGameRows
    ) -> Reply:
        if isinstance(request, ListTournaments):
            ids = await self._store.redis.lrange(ALL, 0, MAX_LISTED - 1)
            tournaments = [await self._tournament(each.decode()) for each in ids]
            return TournamentsListed(id=request.id, tournaments=tournaments)
        tournament = await self._tournament(request.tournament)
        if isinstance(request, GetTournament):
            return TournamentFound(id=request.id, tournament=tournament)
        if isinstance(request, ListGameRows):
            if sender != OPERATOR:
                raise ParlourError(
                    ErrorCode.FORBIDDEN, "only an operator may list a tournament's games"
                )
            return await self._game_rows(tournament, request)
        found = await self._standings(tournament)
        if found.provenance and sender != OPERATOR:
            found = replace(found, provenance=replace(found.provenance, seed=None))
        return StandingsFound(
            id=request.id,
            standings=found if request.pairs else replace(found, pairs=[]),
            behind=tournament.played - self._cached[tournament.id].standings.tournament.played,
        )

    async def _game_rows(self, tournament: Tournament, request: ListGameRows) -> GameRowsListed:
        end = request.offset + GAMES_PER_PAGE
        stored = await self._store.redis.lrange(
            outcomes_key(tournament.id), request.offset, end - 1
        )
        rows = list(game_rows(tournament.id, tournament.terms, map(_outcomes.decode, stored)))
        return GameRowsListed(
            id=request.id, rows=rows, next=end if len(stored) == GAMES_PER_PAGE else None
        )

    async def _tournament(self, tournament_id: str) -> Tournament:
        if tournament_id in self._ended:
            return self._ended[tournament_id]
        stored = await StoredTournament.load(Transaction(self._store), tournament_id)
        tournament = stored.public(self._presence)
        if stored.has_ended and not tournament.in_play:
            _keep(self._ended, tournament.id, tournament)
        return tournament

    async def _standings(self, tournament: Tournament) -> Standings:
        cached, began = self._cached.get(tournament.id), time.monotonic()
        if cached is None or (
            cached.standings.tournament.played != tournament.played
            and (tournament.state != "playing" or began >= cached.stale_at)
        ):
            stored = await self._store.redis.lrange(outcomes_key(tournament.id), 0, -1)
            scheduler = (
                await StoredTournament.load(Transaction(self._store), tournament.id)
            ).scheduler
            fresh = await asyncio.to_thread(_work_out, tournament, stored, scheduler.provenance)
            cached = _Cached(fresh, began + CACHE_FACTOR * (time.monotonic() - began))
            _keep(self._cached, tournament.id, cached)
        return msgspec.structs.replace(cached.standings, tournament=tournament)


def _keep(kept: dict[str, T], key: str, value: T) -> None:
    kept[key] = value
    if len(kept) > MAX_LISTED:
        del kept[next(iter(kept))]


def _work_out(
    tournament: Tournament, stored: list[bytes], provenance: Provenance | None
) -> Standings:
    from parlour_arena.standings import standings  # an idle hall need not load SciPy

    return standings(tournament, map(_outcomes.decode, stored), provenance)
