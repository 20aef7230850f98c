"""Which arena and which tournament a command means."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import click

from parlour._text import printable
from parlour.errors import ParlourError
from parlour.messages.arena import Tournament
from parlour_ops.home import Home
from parlour_ops.tournaments.embedded import EmbeddedArena
from parlour_ops.tournaments.file import name_in
from parlour_ops.tournaments.hosted import HostedArena

Found: TypeAlias = tuple[EmbeddedArena | HostedArena, Tournament]

url_option = click.option(
    "--url", help="On the hall of this account's URL. With --stack, the default is PARLOUR_URL."
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, 1024),
    envvar="PARLOUR_WORKERS",
    default=getattr(os, "process_cpu_count", os.cpu_count)() or 1,
    help="Embedded, how many games are played at once. Default: one for each core.",
)


class Arenas:
    """Unless the hall is chosen, both are looked in, the hall if it is up."""

    def __init__(self, stack: bool, url: str | None) -> None:
        self.is_hall_chosen = stack or url is not None
        self._home = Home.from_environment()
        self._url = url or os.environ.get("PARLOUR_URL")
        self.embedded = EmbeddedArena(self._home)

    @cached_property
    def hosted(self) -> HostedArena:
        return HostedArena(self._url or self._home.operator_url())

    def all(self) -> list[Found]:
        """The newest first."""
        if self.is_hall_chosen:
            return [(self.hosted, each) for each in self.hosted.tournaments()]
        found: list[Found] = [(self.embedded, each) for each in self.embedded.tournaments()]
        with suppress(ParlourError):
            found += [(self.hosted, each) for each in self.hosted.tournaments()]
        return sorted(found, key=lambda it: it[1].opened, reverse=True)

    def find(self, name: str | None) -> Found:
        return self._matching(name)[0]

    def find_unfinished(self, name: str | None) -> Found:
        matching = self._matching(name)
        found = [each for each in matching if not each[1].has_ended]
        if len(found) > 1:
            ids = ", ".join(f"{it.id} ({it.terms.name})" for _, it in found)
            raise ParlourError("ambiguous", f"name one of the unfinished tournaments: {ids}")
        return (found or matching)[0]

    def _matching(self, name: str | None) -> list[Found]:
        found = self.all()
        if name is not None:
            is_file = name.lower().endswith(".toml")
            key = (name_in(Path(name)) if is_file else name).strip().casefold()
            found = [it for it in found if key in (it[1].id, it[1].terms.name.casefold())]
        if not found:
            which = "yet" if name is None else f"'{printable(name, 70)}'"
            raise ParlourError("unknown-tournament", f"there is no tournament {which}")
        return found
