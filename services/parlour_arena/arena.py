"""Running a tournament's file, whether it is played on this machine or on a hall."""

from collections.abc import Callable
from contextlib import chdir
from typing import Protocol

import msgspec

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import GameRow, Standings, Terms, Tournament
from parlour.messages.marks import MarksFound, Scheme
from parlour_arena.file.loading import loading_faults
from parlour_arena.file.sandboxing import remedies
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.schedule.terms import checked
from parlour_arena.standings.advice import advice, reuse_note


class Progress(Protocol):
    """Where long work reports to its user."""

    def show(self, title: str, done: int, total: int) -> None: ...

    def note(self, text: str) -> None: ...


KeepRecord = Callable[[bytes], object]


class Arena(Protocol):
    place: str
    """`embedded` or `hall`."""

    def tournaments(self) -> list[Tournament]: ...

    def standings(self, tournament_id: str, *, first: bool = False) -> Standings:
        """`first` leaves out the amendments."""

    def marks(self, tournament_id: str, scheme: Scheme | None, publish: bool | None) -> MarksFound:
        """Without a scheme, by the one that the tournament has."""

    def void(self, tournament_id: str, game_id: str, reason: str) -> None: ...

    def game_rows(self, tournament: Tournament) -> list[GameRow]: ...

    def cancel(self, tournament_id: str) -> None: ...

    def began_from(self, tournament: Tournament, file: TournamentFile) -> bool:
        """Whether the seed and the bots are unchanged since the tournament began."""

    def play(
        self,
        file: TournamentFile,
        resumed: Tournament | None,
        progress: Progress,
        keep: KeepRecord | None,
    ) -> str:
        """Play a new tournament, or the rest of `resumed`, and return its id.

        One that is still waiting takes the file as it is now.
        """


def is_same(one: Terms, other: Terms) -> bool:
    return msgspec.json.encode(one, order="sorted") == msgspec.json.encode(other, order="sorted")


def run_tournament(
    arena: Arena, file: TournamentFile, progress: Progress, keep: KeepRecord | None = None
) -> Standings:
    """An unfinished tournament of the same name is resumed. `keep` is given each game's record."""
    name = file.terms.name
    unfinished = (it for it in arena.tournaments() if it.terms.name == name and not it.has_ended)
    resumed = next(unfinished, None)
    if resumed and resumed.state != "waiting":
        if not (arena.began_from(resumed, file) and is_same(checked(resumed.terms), file.terms)):
            raise ParlourError(
                ErrorCode.CHANGED,
                f"{name} is unfinished, and its file or a bot has changed since it began; undo "
                f"that, or give it up with `parlour tournament cancel {resumed.id}`",
            )
        progress.note(f"Resuming {name} after {resumed.played:,} of {resumed.games:,} games.")
        progress.note(reuse_note(resumed.opened))
        notes = []
    else:
        with chdir(file.folder):
            notes = [*loading_faults(file), *advice(file.terms)]
        for note in notes:
            progress.note(note)
    with chdir(file.folder):
        result = arena.standings(arena.play(file, resumed, progress, keep))
    if file.is_sandboxed:
        for remedy in remedies(contract for row in result.rows for contract in row.forfeits):
            if remedy not in notes:
                progress.note(remedy)
    return result
