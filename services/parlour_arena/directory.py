"""Finding a tournament by its name, id or file."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from parlour import ErrorCode, ParlourError
from parlour._parsing.moments import moment_text
from parlour._remote.submitting import Which
from parlour._text import printable
from parlour.messages.arena import Tournament
from parlour_arena.arena import Arena
from parlour_arena.file.tournament_file import TournamentFile, name_in
from parlour_arena.hall_arena import HallArena
from parlour_arena.local.arena import LocalArena
from parlour_arena.marking.local import LocalMarkings

Found: TypeAlias = tuple[Arena, Tournament]


class Directory:
    """The tournaments of a hall and, if `folder` is given, those of this machine too.

    With a folder, a hall that is down is ignored.
    """

    def __init__(
        self, hall_url: Callable[[], str], folder: Path | None, which: Which, workers: int = 1
    ) -> None:
        self._which = which
        self._hall_url = hall_url
        self.local = None if folder is None else LocalArena(folder, workers)
        self._markings = None if folder is None else LocalMarkings(folder, workers)

    @cached_property
    def hall(self) -> HallArena:
        return HallArena(self._hall_url(), self._which)

    def read(self, path: Path) -> tuple[Arena, TournamentFile, list[str]]:
        """Read a tournament's file. Return where it is played, and what to say before play."""
        if self.local is None or self._markings is None:
            return self.hall, *self.hall.read(path)
        file = TournamentFile.read(path)
        return self._markings if file.terms.method == "alone" else self.local, file, []

    def all(self) -> list[Found]:
        """Return every tournament with its arena, the newest first."""
        if self.local is None or self._markings is None:
            return [(self.hall, each) for each in self.hall.tournaments()]
        arenas: list[Arena] = [self.local, self._markings]
        found = [(arena, each) for arena in arenas for each in arena.tournaments()]
        with suppress(ParlourError):
            found += [(self.hall, each) for each in self.hall.tournaments()]
        return sorted(found, key=lambda pair: pair[1].opened, reverse=True)

    def find(self, name: str | None) -> Found:
        """Return the tournament of that name, or the latest if `name` is None."""
        found = self.matching(name)
        if name is not None and len(found) > 1:
            ids = ", ".join(f"{each.id} ({_description(each)})" for _, each in found[:10])
            raise ParlourError(
                ErrorCode.AMBIGUOUS,
                f"several tournaments have that name; give --course, or the id of one: {ids}",
            )
        return found[0]

    def find_unfinished(self, name: str | None) -> Found:
        matching = self.matching(name)
        found = [each for each in matching if not each[1].has_ended]
        if len(found) > 1:
            ids = ", ".join(f"{each.id} ({each.terms.name})" for _, each in found)
            raise ParlourError(
                ErrorCode.AMBIGUOUS, f"name one of the unfinished tournaments: {ids}"
            )
        return (found or matching)[0]

    def matching(self, name: str | None) -> list[Found]:
        found = self.all()
        if name is not None:
            is_file = name.lower().endswith(".toml")
            key = (name_in(Path(name)) if is_file else name).strip().casefold()
            found = [pair for pair in found if key in (pair[1].id, pair[1].terms.name.casefold())]
        found = [pair for pair in found if not pair[1].is_archived] or found
        if not found:
            which = "yet" if name is None else f"'{printable(name, 70)}'"
            raise ParlourError(ErrorCode.UNKNOWN_TOURNAMENT, f"there is no tournament {which}")
        return found


def _description(tournament: Tournament) -> str:
    facts = tournament.course, tournament.state, moment_text(tournament.opened)
    return ", ".join(filter(None, facts))
