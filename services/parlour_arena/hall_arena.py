"""The tournaments of a hall. Its arena plays them, whether or not a command is watching."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

from parlour import ErrorCode, ParlourError
from parlour._remote.event_loop import with_client
from parlour._remote.guests import start_guests
from parlour._remote.marked_games import MarkedGame, marked_games, tournament_games
from parlour._remote.records import download_records
from parlour._remote.submitting import Which, hand_ins_of
from parlour.client import Client
from parlour.messages import Done, Reply, Request
from parlour.messages.accounts import AccountsListed, ListAccounts, RemoveAccount
from parlour.messages.arena import (
    ARENA,
    CancelTournament,
    GameRow,
    GameRowsListed,
    GetStandings,
    GetTournament,
    ListGameRows,
    ListTournaments,
    OpenTournament,
    PauseTournament,
    RerunEntrant,
    Standings,
    StandingsFound,
    StartTournament,
    Tournament,
    TournamentFound,
    TournamentsListed,
    VoidGame,
)
from parlour.messages.courses import ClassFound, GetClass
from parlour.messages.marks import GetMarks, Mark, MarksFound, Scheme, SetScheme
from parlour.messages.submissions import RUNNER, HandInsListed, ListHandIns
from parlour_arena.arena import Appeal, KeepRecord, Progress, contest_to_resume
from parlour_arena.assignment_checks import left_out_notes, time_notes
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.hall_roll import HallRoll
from parlour_arena.schedule.house_version import require_same_house_bots
from parlour_arena.standings.game_rows import amended_rows

_MARKS_AT_ONCE: Final = 50
"""How many students' games are fetched on one connection, and held in memory together."""
_POLL_SECONDS: Final = 0.25
_ANSWER_SECONDS: Final = 30.0
_REQUEST_SECONDS: Final = 120.0
"""How long a hall may fail to answer before the command gives up."""

ReplyT = TypeVar("ReplyT", bound=Reply)


class HallArena:
    place = "hall"

    def __init__(self, url: str, which: Which) -> None:
        self.url = url
        self._which = which

    def read(self, path: Path) -> tuple[TournamentFile, list[str]]:
        """Read a tournament's file, and return it with what the teacher must know before play."""
        roll = HallRoll(self.url, self._which, TournamentFile.read(path, with_entrants=False))
        file, self._which = TournamentFile.read(path, roll), roll.which
        return file, roll.notes()

    def class_of(self, tournament: Tournament) -> ClassFound | None:
        request = GetClass(course=tournament.course)
        return self._ask(request, ClassFound, RUNNER) if tournament.course else None

    def marking_notes(self, tournament: Tournament) -> list[str]:
        """Return what staff should know about the marks. A student gets no notes."""
        if not tournament.assignment:
            return []
        try:
            listed = self._ask(ListHandIns(**_which_of(tournament)), HandInsListed, RUNNER)
        except ParlourError as error:
            if error.code != ErrorCode.FORBIDDEN:
                raise
            return []
        return time_notes(listed) + left_out_notes(listed, tournament.terms)

    def tournaments(self) -> list[Tournament]:
        """Return the tournaments of the course and the assignment that were chosen, if any."""
        return [each for each in self._of_course() if self._is_of_assignment(each)]

    def _of_course(self) -> list[Tournament]:
        request = ListTournaments(course=self._which.get("course", ""))
        return self._ask(request, TournamentsListed).tournaments

    def _is_of_assignment(self, tournament: Tournament) -> bool:
        wanted = self._which.get("assignment", "").strip().casefold()
        return wanted in ("", tournament.assignment.casefold())

    def standings(self, tournament_id: str, *, first: bool = False) -> Standings:
        request = GetStandings(tournament=tournament_id, pairs=True, first=first)
        return self._ask(request, StandingsFound).standings

    def marks(self, tournament_id: str, scheme: Scheme | None) -> MarksFound:
        return self._ask(GetMarks(tournament=tournament_id, scheme=scheme), MarksFound)

    def publish(self, tournament_id: str, scheme: Scheme | None, is_published: bool) -> None:
        order = SetScheme(tournament=tournament_id, scheme=scheme, is_published=is_published)
        self._ask(order, TournamentFound)

    def note_shown(self, tournament_id: str) -> None:
        self._ask(SetScheme(tournament=tournament_id, shows_deals=True), TournamentFound)

    def void(self, tournament_id: str, game_id: str, reason: str) -> None:
        order = VoidGame(tournament=tournament_id, game_id=game_id, reason=reason)
        self._ask(order, TournamentFound)

    def games_of(self, tournament_id: str, marks: Sequence[Mark]) -> Iterator[list[MarkedGame]]:
        async def fetch(some: Sequence[Mark], client: Client) -> list[list[MarkedGame]]:
            return [await marked_games(client, mark) for mark in some]

        for start in range(0, len(marks), _MARKS_AT_ONCE):
            yield from with_client(self.url, partial(fetch, marks[start : start + _MARKS_AT_ONCE]))

    def rerun(self, tournament: Tournament, appeal: Appeal, progress: Progress) -> None:
        async def watch(client: Client) -> None:
            entrant, version = appeal.entrant, appeal.version
            if appeal.latest and version is None:
                own = await hand_ins_of(client, _which_of(tournament), entrant)
                accepted = (each.version for each in own.versions if each.state == "accepted")
                version = max(accepted, default=None)
            order = RerunEntrant(
                tournament=tournament.id, entrant=entrant, reason=appeal.reason, version=version
            )
            rerun = await _ask_arena(client, order)
            while not rerun.has_ended:
                progress.show(entrant, rerun.played, rerun.games)
                await asyncio.sleep(_POLL_SECONDS)
                rerun = await _ask_arena(client, GetTournament(tournament=rerun.id))
            _with_notes_said(rerun, progress)

        with_client(self.url, watch)

    def game_rows(self, standings: Standings) -> list[GameRow]:
        if standings.tournament.terms.method == "alone":
            return self._rows_of(standings.tournament.id)

        def rows_of(owner: str) -> list[GameRow]:
            found = self._ask(GetTournament(tournament=owner), TournamentFound).tournament
            is_counted = found.state == "done" or owner == standings.tournament.id
            return self._rows_of(owner) if is_counted else []

        return amended_rows(standings, rows_of)

    def _rows_of(self, tournament_id: str) -> list[GameRow]:
        async def fetch(client: Client) -> list[GameRow]:
            page, rows = GameRowsListed(rows=[], next=0), []
            while page.next is not None:
                request = ListGameRows(tournament=tournament_id, offset=page.next)
                page = await client.request(
                    request, GameRowsListed, to=ARENA, timeout=_ANSWER_SECONDS
                )
                rows += page.rows
            return rows

        return with_client(self.url, fetch)

    def start(self, tournament_id: str) -> Tournament:
        return self._ask(StartTournament(tournament=tournament_id), TournamentFound).tournament

    def pause(self, tournament_id: str) -> None:
        self._ask(PauseTournament(tournament=tournament_id), TournamentFound)

    def cancel(self, tournament_id: str) -> None:
        self._ask(CancelTournament(tournament=tournament_id), TournamentFound)

    def _began_from(self, tournament: Tournament, file: TournamentFile) -> bool:
        provenance = self.standings(tournament.id).provenance
        require_same_house_bots(tournament.terms, provenance.house_edition if provenance else 1)
        return provenance is None or (
            file.hashes.items() <= provenance.hashes.items()
            and file.seed in (None, provenance.seed)
        )

    def run(self, file: TournamentFile, progress: Progress, keep: KeepRecord | None) -> str:
        resumed = None
        if file.terms.method != "alone":
            # A file may have come to play an assignment's hand-ins since its contest was opened.
            known = [
                each
                for each in self._of_course()
                if self._is_of_assignment(each) or not each.assignment
            ]
            resumed = contest_to_resume(known, file, self._began_from, progress)
        ended = with_client(
            self.url,
            lambda client: _Run(client, self.url, file, progress).finish(resumed, self._which),
        )
        if keep is not None and ended.state == "done":
            with_client(self.url, lambda client: _fetch_records(client, ended, keep))
        return ended.id

    def _ask(self, request: Request, reply: type[ReplyT], to: str = ARENA) -> ReplyT:
        return with_client(
            self.url, lambda client: client.request(request, reply, to=to, timeout=_ANSWER_SECONDS)
        )


def _which_of(tournament: Tournament) -> Which:
    return Which(course=tournament.course, assignment=tournament.assignment)


class _Run:
    """Opens a tournament, runs its local bots, and watches it to its end."""

    def __init__(self, client: Client, url: str, file: TournamentFile, progress: Progress) -> None:
        self._client = client
        self._url = url
        self._file = file
        self._progress = progress
        self._has_guests = False

    async def finish(self, tournament: Tournament | None, which: Which) -> Tournament:
        async with AsyncExitStack() as cleanup:
            file = self._file
            waiting = tournament if tournament and tournament.state == "waiting" else None
            await self._start_guests(tournament, cleanup)
            if tournament is None or waiting:
                order = OpenTournament(
                    terms=file.terms,
                    seed=file.seed,
                    hashes=file.hashes,
                    submitted=list(file.submitted),
                    course=which.get("course", ""),
                    assignment=which.get("assignment", ""),
                    scheme=file.scheme,
                    replaces=waiting.id if waiting else None,
                )
                tournament = await _ask_arena(self._client, order)
            try:
                return await self._watch(tournament)
            except asyncio.CancelledError:
                await self._leave(tournament)
                raise

    async def _start_guests(self, tournament: Tournament | None, cleanup: AsyncExitStack) -> None:
        if all(bot is None or bot.is_house for bot in self._file.bots):
            return
        accounts = (await self._client.request(ListAccounts(), AccountsListed)).names
        guests = {}
        for entrant, bot in zip(self._file.terms.entrants, self._file.bots, strict=True):
            is_running = (
                tournament is not None
                and entrant in tournament.terms.entrants
                and entrant.name not in tournament.absent
            )
            if bot and not bot.is_house and not is_running:
                if entrant.player in accounts:  # left by a command that was killed
                    await self._client.request(RemoveAccount(name=entrant.player), Done)
                guests[entrant.player] = bot
        await start_guests(self._client, self._url, guests, cleanup)
        self._has_guests = bool(guests)

    async def _watch(self, tournament: Tournament) -> Tournament:
        terms, resumes_by = tournament.terms, time.monotonic() + tournament.terms.wait
        is_resuming = tournament.state == "paused"
        if tournament.absent and tournament.state != "playing":
            self._progress.note(
                f"{terms.name} starts when all are connected, or within {terms.wait:g} s. "
                f"`parlour tournament status {tournament.id}` shows who is, and "
                f"`parlour tournament start {tournament.id}` starts it at once."
            )
        while not tournament.has_ended:
            absent = f", {len(tournament.absent)} not connected" if tournament.absent else ""
            title = f"{terms.name}: {tournament.state}{absent}"
            self._progress.show(title, tournament.played, tournament.games)
            _with_notes_said(tournament, self._progress)
            if is_resuming and (not tournament.absent or time.monotonic() > resumes_by):
                await _ask_arena(self._client, StartTournament(tournament=tournament.id))
                is_resuming = False
            await asyncio.sleep(_POLL_SECONDS)
            tournament = await _ask_arena(self._client, GetTournament(tournament=tournament.id))
        return _with_notes_said(tournament, self._progress)

    async def _leave(self, tournament: Tournament) -> None:
        """On Ctrl-C, pause the tournament if this command runs bots, or they would forfeit."""
        if not self._has_guests:
            self._progress.note(
                f"{tournament.terms.name} goes on: see `parlour tournament status`."
            )
            return
        self._progress.note("Pausing once the games in play have ended. Run it again to resume.")
        tournament = await _ask_arena(self._client, PauseTournament(tournament=tournament.id))
        while tournament.in_play:
            await asyncio.sleep(_POLL_SECONDS)
            tournament = await _ask_arena(self._client, GetTournament(tournament=tournament.id))


def _with_notes_said(tournament: Tournament, progress: Progress) -> Tournament:
    """Pass on what a marking's trial has found, and raise if it has refused the scheme."""
    for note in tournament.notes:
        progress.note(note)
    if tournament.problem:
        raise ParlourError(ErrorCode.BAD_TOURNAMENT, tournament.problem)
    return tournament


async def _ask_arena(client: Client, request: Request) -> Tournament:
    found = await client.request(request, TournamentFound, to=ARENA, timeout=_REQUEST_SECONDS)
    return found.tournament


async def _fetch_records(client: Client, tournament: Tournament, keep: KeepRecord) -> None:
    games = [game.summary.id async for game in tournament_games(client, tournament.id)]
    async for record in download_records(client, games[::-1]):
        keep(record.to_json())
