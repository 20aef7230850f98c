"""Running a tournament's file, whether it is played on this machine or on a hall."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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

    def games_of(self, tournament_id: str, marks: Sequence[Mark]) -> Iterator[list[MarkedGame]]:
        """Yield the games behind each mark."""

    def class_of(self, tournament: Tournament) -> ClassFound | None:
        """Return the students of the tournament's course, if it has one."""

    def marking_notes(self, tournament: Tournament) -> list[str]:
        """Say so if students can still hand in on time, or have handed in and are not entered."""

    def game_rows(self, standings: Standings) -> list[GameRow]: ...

    def cancel(self, tournament_id: str) -> None: ...

    def note_shown(self, tournament_id: str) -> None:
        """Students are about to see their games, so no later version may play those deals."""

    def run(self, file: TournamentFile, progress: Progress, keep: KeepRecord | None) -> str:
        """Play the file's tournament, or what is left of it, and return its id."""


class WithoutHall:
    """What the arenas of this machine say to the questions that are about a hall."""

    place = "embedded"

    def publish(self, tournament_id: str, scheme: Scheme | None, is_published: bool) -> None:
        message = "--publish needs a hall; --pages writes a page for each student"
        raise ParlourError(ErrorCode.NO_HALL, message)

    def class_of(self, tournament: Tournament) -> ClassFound | None:
        return None

    def marking_notes(self, tournament: Tournament) -> list[str]:
        return []


def is_same(one: Terms, other: Terms) -> bool:
    return msgspec.json.encode(one, order="sorted") == msgspec.json.encode(other, order="sorted")


def run_tournament(
    arena: Arena, file: TournamentFile, progress: Progress, keep: KeepRecord | None = None
) -> Standings:
    """`keep` is given the record of each game."""
    with chdir(file.folder):
        result = arena.standings(arena.run(file, progress, keep))
    if file.is_sandboxed:
        for remedy in remedies(contract for row in result.rows for contract in row.forfeits):
            progress.note(remedy)
    return result


def contest_to_resume(
    known: Iterable[Tournament],
    file: TournamentFile,
    began_from: Callable[[Tournament, TournamentFile], bool],
    progress: Progress,
) -> Tournament | None:
    """Return the unfinished contest of the file's name, and say what is about to be played.

    `began_from` says whether the seed and the bots are unchanged since a contest began. One that
    has not begun takes the file as it is now.
    """
    name = file.terms.name
    unfinished = (each for each in known if not (each.has_ended or each.is_archived))
    contests = (each for each in unfinished if each.terms.method != "alone")
    resumed = next((each for each in contests if each.terms.name == name), None)
    if resumed and resumed.state != "waiting":
        if not (began_from(resumed, file) and is_same(checked(resumed.terms), file.terms)):
            raise ParlourError(
                ErrorCode.CHANGED,
                f"{name} is unfinished, and its file or a bot has changed since it began; undo "
                f"that, or give it up with `parlour tournament cancel {resumed.id}`",
            )
        progress.note(f"Resuming {name} after {resumed.played:,} of {resumed.games:,} games.")
        progress.note(reuse_note(resumed.opened))
        return resumed
    for note in (*loading_faults(file), *advice(file.terms)):
        progress.note(note)
    if file.scheme and not file.scheme.contest:
        progress.note(
            "Bots that connect cannot be measured alone, so the marks come from a contest."
        )
    return resumed
