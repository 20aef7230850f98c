"""Running a tournament's file, whether it is played on this machine or on a hall."""

from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec

from parlour import ErrorCode, ParlourError
from parlour._remote.marked_games import MarkedGame
from parlour.messages.arena import GameRow, Standings, Terms, Tournament
from parlour.messages.courses import ClassFound
from parlour.messages.marks import Mark, MarksFound, Scheme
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


class Appeal(NamedTuple):
    """A request to play one entrant again, or a late one, on a finished tournament's deals."""

    entrant: str
    reason: str
    version: int | None
    latest: bool
    """True to play the bot as it is now, and not as it was when the tournament began."""
    file: Path | None
    """The tournament's file, in which a local arena finds the bots."""


class Arena(Protocol):
    place: str
    """`embedded` or `hall`."""

    def tournaments(self) -> list[Tournament]: ...

    def standings(self, tournament_id: str, *, first: bool = False) -> Standings:
        """If `first` is true, leave out the changes that appeals have made."""

    def marks(self, tournament_id: str, scheme: Scheme | None) -> MarksFound:
        """Return the marks, by `scheme` or else by the tournament's own. This changes nothing."""

    def publish(self, tournament_id: str, scheme: Scheme | None, is_published: bool) -> None: ...

    def void(self, tournament_id: str, game_id: str, reason: str) -> None: ...

    def rerun(self, tournament: Tournament, appeal: Appeal, progress: Progress) -> None: ...

    def games_of(self, tournament_id: str, mark: Mark) -> list[MarkedGame]: ...

    def class_of(self, tournament: Tournament) -> ClassFound | None:
        """Return the students of the tournament's course, if it has one."""

    def time_notes(self, tournament: Tournament) -> list[str]:
        """Say so if students can still hand in on time for the tournament's assignment."""

    def read(self, path: Path) -> tuple[TournamentFile, list[str]]:
        """Read a tournament's file, and return it with what the teacher must know before play."""

    def game_rows(self, standings: Standings) -> list[GameRow]: ...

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

        A tournament that has not begun takes the file as it is now.
        """


def is_same(one: Terms, other: Terms) -> bool:
    return msgspec.json.encode(one, order="sorted") == msgspec.json.encode(other, order="sorted")


def run_tournament(
    arena: Arena, file: TournamentFile, progress: Progress, keep: KeepRecord | None = None
) -> Standings:
    """Play the file's tournament, or resume the unfinished one of the same name.

    `keep` is given the record of each game.
    """
    name = file.terms.name
    unfinished = (
        known
        for known in arena.tournaments()
        if known.terms.name == name and not (known.has_ended or known.is_archived)
    )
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
