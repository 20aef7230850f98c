"""The tournaments that are played on this machine, with no servers."""

from pathlib import Path

from parlour._bots import Sandbox
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import GameRow, Standings, Tournament
from parlour_arena.arena import KeepRecord, Progress
from parlour_arena.game_rows import game_rows
from parlour_arena.local_tournament import LocalTournament
from parlour_arena.standings import standings
from parlour_arena.tournament_file import TournamentFile


class LocalArena:
    place = "embedded"

    def __init__(self, path: Path, workers: int = 1) -> None:
        self._path = path
        self._workers = workers

    def tournaments(self) -> list[Tournament]:
        return [local.tournament() for local in LocalTournament.all_in(self._path)]

    def standings(self, tournament_id: str) -> Standings:
        local = LocalTournament(self._path / tournament_id)
        return standings(local.tournament(), local.outcomes(), local.plan().scheduler.provenance)

    def game_rows(self, tournament: Tournament) -> list[GameRow]:
        return list(
            game_rows(
                tournament.id,
                tournament.terms,
                LocalTournament(self._path / tournament.id).outcomes(),
            )
        )

    def cancel(self, tournament_id: str) -> None:
        local = LocalTournament(self._path / tournament_id)
        if local.tournament().state == "done":
            raise ParlourError(ErrorCode.HAS_ENDED, "the tournament is done")
        local.cancel()

    def began_from(self, tournament: Tournament, file: TournamentFile) -> bool:
        plan = LocalTournament(self._path / tournament.id).plan()
        provenance = plan.scheduler.provenance
        return plan.fingerprint == file.fingerprint(tournament.terms) and (
            provenance is None or provenance.hashes == file.hashes
        )

    def play(
        self,
        file: TournamentFile,
        resumed: Tournament | None,
        progress: Progress,
        keep: KeepRecord | None,
    ) -> str:
        sandbox = Sandbox.require(file.limits) if file.sandbox else None
        if resumed:
            local = LocalTournament(self._path / resumed.id)
        else:
            local = LocalTournament.create(
                self._path, file.terms, file.seed, file.fingerprint(file.terms), file.hashes
            )
        tournament, bots = local.tournament(), [bot for bot in file.bots if bot is not None]
        progress.show(file.terms.name, tournament.played, tournament.games)
        for played, game in enumerate(
            local.play(bots, self._workers, sandbox), tournament.played + 1
        ):
            progress.show(file.terms.name, played, tournament.games)
            if keep is not None:
                keep(game.record)
        if local.log.stat().st_size:
            progress.note(f"The bots' output and their faults are in {local.log}")
        return tournament.id
