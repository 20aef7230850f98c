"""The tournaments of a hall. Its arena plays them, whether or not a command is watching."""

import asyncio
import signal
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, chdir
from typing import Final

import msgspec

from parlour.client import Client
from parlour.messages import Done, Request
from parlour.messages.accounts import AccountsListed, ListAccounts, RemoveAccount
from parlour.messages.arena import (
    ARENA,
    CancelTournament,
    GetStandings,
    GetTournament,
    ListTournaments,
    OpenTournament,
    PauseTournament,
    Standings,
    StandingsFound,
    StartTournament,
    Tournament,
    TournamentFound,
    TournamentsListed,
)
from parlour.messages.tables import GetRecord, RecordFound
from parlour_arena.schedule import Schedule
from parlour_arena.scheduler import game_id
from parlour_ops import hall
from parlour_ops.guests import start_guest
from parlour_ops.output import print_line
from parlour_ops.tournaments.embedded import announce_resumption
from parlour_ops.tournaments.file import TournamentFile
from parlour_ops.tournaments.progress import progress_bar

_POLL: Final = 0.25
_PATIENCE: Final = 120.0
"""Seconds for which a hall may be away before it is no longer watched."""


class HostedArena:
    place = "hall"

    def __init__(self, url: str) -> None:
        self._url = url

    def accounts(self) -> list[str]:
        return hall.ask(self._url, ListAccounts(), AccountsListed).names

    def tournaments(self) -> list[Tournament]:
        return self._ask(ListTournaments(), TournamentsListed).tournaments

    def standings(self, tournament_id: str) -> Standings:
        return self._ask(GetStandings(tournament=tournament_id), StandingsFound).standings

    def start(self, tournament_id: str) -> Tournament:
        return self._ask(StartTournament(tournament=tournament_id), TournamentFound).tournament

    def pause(self, tournament_id: str) -> None:
        self._ask(PauseTournament(tournament=tournament_id), TournamentFound)

    def cancel(self, tournament_id: str) -> None:
        self._ask(CancelTournament(tournament=tournament_id), TournamentFound)

    def run(self, file: TournamentFile, keep: Callable[[bytes], object] | None = None) -> Standings:
        """Open it, or find it unfinished, and watch it to its end."""
        with chdir(file.folder):
            ended = hall.with_client(self._url, lambda it: _Host(it, self._url, file).see_through())
        if keep is not None and ended.state == "done":
            hall.with_client(self._url, lambda client: _fetch_records(client, ended, keep))
        return self.standings(ended.id)

    def _ask(self, request: Request, reply: type[hall.ReplyT]) -> hall.ReplyT:
        return hall.with_client(self._url, lambda client: client.request(request, reply, to=ARENA))


class _Host:
    def __init__(self, client: Client, url: str, file: TournamentFile) -> None:
        self._client = client
        self._url = url
        self._file = file
        self._has_guests = False

    async def see_through(self) -> Tournament:
        watching = asyncio.current_task()
        assert watching is not None
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, watching.cancel)
        tournament = await self._unfinished()
        async with AsyncExitStack() as cleanup:
            await self._start_guests(tournament, cleanup)
            order = OpenTournament(terms=self._file.terms, seed=self._file.seed)
            tournament = tournament or await self._ask(order)
            try:
                return await self._watch(tournament)
            except asyncio.CancelledError:
                await self._leave(tournament)
                raise KeyboardInterrupt from None

    async def _unfinished(self) -> Tournament | None:
        terms = self._file.terms
        listed = await self._client.request(ListTournaments(), TournamentsListed, to=ARENA)
        for tournament in listed.tournaments:
            if tournament.terms.name == terms.name and not tournament.has_ended:
                is_same = msgspec.json.encode(tournament.terms) == msgspec.json.encode(terms)
                announce_resumption(tournament, is_same=is_same)
                return tournament
        return None

    async def _start_guests(self, tournament: Tournament | None, cleanup: AsyncExitStack) -> None:
        accounts = (await self._client.request(ListAccounts(), AccountsListed)).names
        for entrant, bot in zip(self._file.terms.entrants, self._file.bots, strict=True):
            if (
                bot
                and not bot.is_house
                and (tournament is None or entrant.name in tournament.absent)
            ):
                if entrant.player in accounts:  # left by a command that was killed
                    await self._client.request(RemoveAccount(name=entrant.player), Done)
                await start_guest(self._client, self._url, entrant.player, bot, cleanup)
                self._has_guests = True

    async def _watch(self, tournament: Tournament) -> Tournament:
        terms, resumes_by = tournament.terms, time.monotonic() + tournament.terms.wait
        is_resuming = tournament.state == "paused"
        if tournament.absent and tournament.state != "playing":
            print_line(
                f"{terms.name} starts when all are connected, or within {terms.wait:g} s. "
                f"`parlour tournament status {tournament.id}` shows who is, and "
                f"`parlour tournament start {tournament.id}` starts it at once.",
                err=True,
            )
        with progress_bar("games", terms.stop_after) as show:
            while not tournament.has_ended:
                absent = f", {len(tournament.absent)} not connected" if tournament.absent else ""
                show(
                    f"{terms.name}: {tournament.state}{absent}", tournament.played, tournament.games
                )
                if is_resuming and (not tournament.absent or time.monotonic() > resumes_by):
                    await self._ask(StartTournament(tournament=tournament.id))
                    is_resuming = False
                await asyncio.sleep(_POLL)
                tournament = await self._ask(GetTournament(tournament=tournament.id))
        return tournament

    async def _leave(self, tournament: Tournament) -> None:
        """Bots that end with this command must not forfeit for it."""
        if not self._has_guests:
            print_line(
                f"{tournament.terms.name} goes on: see `parlour tournament status`.", err=True
            )
            return
        print_line("Pausing once the games in play have ended. Run it again to resume.", err=True)
        tournament = await self._ask(PauseTournament(tournament=tournament.id))
        while tournament.in_play:
            await asyncio.sleep(_POLL)
            tournament = await self._ask(GetTournament(tournament=tournament.id))

    async def _ask(self, request: Request) -> Tournament:
        found = await self._client.request(request, TournamentFound, to=ARENA, timeout=_PATIENCE)
        return found.tournament


async def _fetch_records(
    client: Client, tournament: Tournament, keep: Callable[[bytes], object]
) -> None:
    tables = Schedule.of(tournament.terms).games_per_deal
    for number in range(tournament.games):
        request = GetRecord(game_id=game_id(tournament.id, *divmod(number, tables)))
        keep((await client.request(request, RecordFound, timeout=_PATIENCE)).record.to_json())
