"""The tournaments that are played on this machine, with no servers."""

from collections.abc import Callable
from contextlib import chdir

from parlour.errors import ParlourError
from parlour.messages.arena import Standings, Tournament
from parlour_arena.folder import Folder
from parlour_arena.standings import standings
from parlour_arena.workers import Workers
from parlour_ops.home import Home
from parlour_ops.output import print_line
from parlour_ops.tournaments.file import TournamentFile
from parlour_ops.tournaments.progress import progress_bar


class EmbeddedArena:
    place = "embedded"

    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = home.path / "tournaments"

    def tournaments(self) -> list[Tournament]:
        return [folder.tournament() for folder in Folder.all_in(self._path)]

    def standings(self, tournament_id: str) -> Standings:
        folder = Folder(self._path / tournament_id)
        return standings(folder.tournament(), folder.outcomes())

    def cancel(self, tournament_id: str) -> None:
        folder = Folder(self._path / tournament_id)
        if folder.tournament().state == "done":
            raise ParlourError("has-ended", "the tournament is done")
        folder.cancel()

    def run(
        self, file: TournamentFile, workers: Workers, keep: Callable[[bytes], object] | None = None
    ) -> Standings:
        """Play it, or what is left of it. `keep` is given each game's record."""
        folder = self._unfinished(file) or self._open(file)
        tournament, bots = folder.tournament(), [bot for bot in file.bots if bot is not None]
        with chdir(file.folder), progress_bar("games", file.terms.stop_after) as show:
            show(file.terms.name, tournament.played, tournament.games)
            for played, game in enumerate(folder.play(bots, workers), tournament.played + 1):
                show(file.terms.name, played, tournament.games)
                if keep is not None:
                    keep(game.record)
        if folder.log.stat().st_size:
            print_line(f"The bots' output and their faults are in {folder.log}", err=True)
        return self.standings(tournament.id)

    def _open(self, file: TournamentFile) -> Folder:
        parent = self._home.folder(self._path.name)
        return Folder.create(parent, file.terms, file.seed, file.fingerprint)

    def _unfinished(self, file: TournamentFile) -> Folder | None:
        for tournament in self.tournaments():
            if tournament.terms.name == file.terms.name and not tournament.has_ended:
                folder = Folder(self._path / tournament.id)
                announce_resumption(
                    tournament, is_same=folder.plan().fingerprint == file.fingerprint
                )
                return folder
        return None


def announce_resumption(tournament: Tournament, *, is_same: bool) -> None:
    name = tournament.terms.name
    if not is_same:
        raise ParlourError(
            "changed",
            f"{name} is unfinished, and its file or a bot has changed since it began; undo that, "
            f"or give it up with `parlour tournament cancel {tournament.id}`",
        )
    print_line(
        f"Resuming {name} after {tournament.played:,} of {tournament.games:,} games.", err=True
    )
