"""Answers queries about tournaments. Anyone may ask, so costly answers are cached."""

import asyncio
import time
from typing import Final, NamedTuple, TypeVar

import msgspec

from parlour._service import Store, Transaction
from parlour.messages import Reply
from parlour.messages.arena import (
    GetStandings,
    GetTournament,
    ListTournaments,
    Standings,
    StandingsFound,
    Tournament,
    TournamentFound,
    TournamentsListed,
)
from parlour_arena.outcome import Outcome
from parlour_arena.presence import Presence
from parlour_arena.stored_tournament import ALL, StoredTournament, outcomes_key

MAX_LISTED: Final = 100
CACHE_FACTOR: Final = 20
"""Unfinished standings are cached for this many times as long as they took to compute."""

T = TypeVar("T")


class _Cached(NamedTuple):
    standings: Standings
    stale_at: float


class TournamentQueries:
    def __init__(self, store: Store, presence: Presence) -> None:
        self._store = store
        self._presence = presence
        self._ended: dict[str, Tournament] = {}
        self._cached: dict[str, _Cached] = {}

    async def answer(self, request: ListTournaments | GetTournament | GetStandings) -> Reply:
        if isinstance(request, ListTournaments):
            ids = await self._store.redis.lrange(ALL, 0, MAX_LISTED - 1)
            tournaments = [await self._tournament(each.decode()) for each in ids]
            return TournamentsListed(id=request.id, tournaments=tournaments)
        tournament = await self._tournament(request.tournament)
        if isinstance(request, GetTournament):
            return TournamentFound(id=request.id, tournament=tournament)
        found = await self._standings(tournament)
        behind = tournament.played - self._cached[tournament.id].standings.tournament.played
        return StandingsFound(id=request.id, standings=found, behind=behind)

    async def _tournament(self, tournament_id: str) -> Tournament:
        if tournament_id in self._ended:
            return self._ended[tournament_id]
        stored = await StoredTournament.load(Transaction(self._store), tournament_id)
        tournament = stored.public(self._presence)
        if stored.has_ended and not tournament.in_play:
            _keep(self._ended, tournament.id, tournament)
        return tournament

    async def _standings(self, tournament: Tournament) -> Standings:
        posted, began = self._cached.get(tournament.id), time.monotonic()
        if posted is None or (
            posted.standings.tournament.played != tournament.played
            and (tournament.state != "playing" or began >= posted.stale_at)
        ):
            stored = await self._store.redis.lrange(outcomes_key(tournament.id), 0, -1)
            fresh = await asyncio.to_thread(_work_out, tournament, stored)
            posted = _Cached(fresh, began + CACHE_FACTOR * (time.monotonic() - began))
            _keep(self._cached, tournament.id, posted)
        return msgspec.structs.replace(posted.standings, tournament=tournament)


def _keep(kept: dict[str, T], key: str, value: T) -> None:
    kept[key] = value
    if len(kept) > MAX_LISTED:
        del kept[next(iter(kept))]


def _work_out(tournament: Tournament, stored: list[bytes]) -> Standings:
    from parlour_arena.standings import standings  # an idle hall need not load SciPy

    return standings(tournament, map(msgspec.json.Decoder(Outcome).decode, stored))
