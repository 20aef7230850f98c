"""The tournaments that are played on this machine, with no servers."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._remote.marked_games import MarkedGame
from parlour.messages.arena import MAX_PAIRED_ENTRANTS, GameRow, Standings, Tournament
from parlour.messages.marks import Mark, MarksFound, Scheme
from parlour_arena.arena import Appeal, KeepRecord, Progress, WithoutHall, contest_to_resume
from parlour_arena.file.sandboxing import sandbox_for
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.local.rerun import rerun_locally
from parlour_arena.local.tournament import LocalTournament, require_sandbox_known
from parlour_arena.schedule.house_version import require_same_house_bots
from parlour_arena.schedule.scheduler import game_id
from parlour_arena.standings.amendments import all_entrants, amend, voiding
from parlour_arena.standings.game_rows import amended_rows, game_rows
from parlour_arena.standings.ranking import standings
from parlour_course.marks.grading import marks
from parlour_course.marks.scheme import scheme_fault


class LocalArena(WithoutHall):
    def __init__(self, path: Path, workers: int = 1) -> None:
        self._path = path
        self._workers = workers

    def tournaments(self) -> list[Tournament]:
        return [local.tournament() for local in LocalTournament.all_in(self._path)]

    def standings(self, tournament_id: str, *, first: bool = False) -> Standings:
        result = self._with_all_pairs(tournament_id, first)
        return result if len(result.rows) <= MAX_PAIRED_ENTRANTS else replace(result, pairs=[])

    def marks(self, tournament_id: str, scheme: Scheme | None) -> MarksFound:
        if scheme is None:
            raise scheme_fault("name the tournament's file, with a [marks] table in it")
        result = self._with_all_pairs(tournament_id, first=False)
        return MarksFound(marks=marks(result, scheme), scheme=scheme)

    def note_shown(self, tournament_id: str) -> None:
        """A contest's deals are its own, and are never played by another."""

    def games_of(self, tournament_id: str, marks: Sequence[Mark]) -> Iterator[list[MarkedGame]]:
        local = LocalTournament(self._path / tournament_id)
        entrants = all_entrants(local.tournament().terms.entrants, local.amendments())
        names, outcomes = [entrant.name for entrant in entrants], cache(local.outcomes)
        for mark in marks:
            number, games = names.index(mark.name), []
            for game in outcomes(None if mark.tournament == tournament_id else mark.tournament):
                if number in game.seats:
                    seat = game.seats.index(number)
                    name = game_id(mark.tournament, game.deal, game.table)
                    fault, message = game.forfeits.get(seat), game.messages.get(seat, "")
                    games.append(MarkedGame(name, game.scores[seat], fault, message))
            yield games

    def void(self, tournament_id: str, game_id: str, reason: str) -> None:
        local = LocalTournament(self._path / tournament_id)
        tournament, tables = local.tournament(), local.plan().scheduler.schedule.games_per_deal
        if amendment := voiding(tournament, local.amendments(), tables, game_id, reason):
            local.amend(amendment)

    def rerun(self, tournament: Tournament, appeal: Appeal, progress: Progress) -> None:
        rerun_locally(LocalTournament(self._path / tournament.id), appeal, self._workers, progress)

    def _with_all_pairs(self, tournament_id: str, first: bool) -> Standings:
        local = LocalTournament(self._path / tournament_id)
        amendments = [] if first else local.amendments()
        reruns = {
            change.rerun: local.outcomes(change.rerun) for change in amendments if change.rerun
        }
        amended = amend(local.tournament(), local.outcomes(), amendments, reruns)
        provenance = local.plan().scheduler.provenance
        result = standings(amended.tournament, amended.outcomes, provenance, amended.reruns)
        return replace(result, amendments=amendments)

    def game_rows(self, standings: Standings) -> list[GameRow]:
        tournament = standings.tournament

        def rows_of(owner: str) -> list[GameRow]:
            rerun = None if owner == tournament.id else owner
            outcomes = LocalTournament(self._path / tournament.id).outcomes(rerun)
            return list(game_rows(owner, tournament.terms, outcomes))

        return amended_rows(standings, rows_of)

    def cancel(self, tournament_id: str) -> None:
        local = LocalTournament(self._path / tournament_id)
        if local.tournament().state == "done":
            raise ParlourError(ErrorCode.HAS_ENDED, "the tournament is done")
        local.cancel()

    def _began_from(self, tournament: Tournament, file: TournamentFile) -> bool:
        plan = LocalTournament(self._path / tournament.id).plan()
        provenance = plan.scheduler.provenance
        require_same_house_bots(tournament.terms, plan.scheduler.house_edition)
        require_sandbox_known(plan, file)
        return (
            plan.fingerprint == file.fingerprint(tournament.terms)
            and plan.limits in (UNSET, file.limits if file.is_sandboxed else None)
            and (provenance is None or provenance.hashes == file.hashes)
        )

    def run(self, file: TournamentFile, progress: Progress, keep: KeepRecord | None) -> str:
        resumed = contest_to_resume(self.tournaments(), file, self._began_from, progress)
        sandbox = sandbox_for(file)
        if resumed:
            local = LocalTournament(self._path / resumed.id)
        else:
            local = LocalTournament.create(self._path, file)
        tournament, bots = local.tournament(), [bot for bot in file.bots if bot is not None]
        progress.show(file.terms.name, tournament.played, tournament.games)
        games = local.play(bots, self._workers, sandbox)
        for played, game in enumerate(games, tournament.played + 1):
            progress.show(file.terms.name, played, tournament.games)
            if keep is not None:
                keep(game.record)
        if local.log.stat().st_size:
            progress.note(f"The bots' output and their faults are in {local.log}")
        return tournament.id
