"""A seat's view on the client's side, kept up from the events that arrive."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import msgspec

from parlour.events import Ejected, Event
from parlour.game import Game, View
from parlour.messages.games import News, Setup
from parlour.registry import find_game


class ViewBuilder:
    """Builds the view only when it is read, so a bot that never looks pays nothing."""

    def __init__(self, setup: Setup, seat: int | None) -> None:
        self._setup = setup
        self._seat = seat
        self._unseen: list[Any] = []

    @classmethod
    def follow(cls, builder: Self | None, news: News) -> Self:
        """Add news to what `builder` has seen, or begin with a game's first news."""
        if builder is None:
            if news.setup is None:
                raise ValueError("a view has to start from the game's first event")
            builder = cls(news.setup, news.seat)
        builder._unseen += news.events
        return builder

    def read(self, events: Sequence[Any]) -> list[Event]:
        """The events as structs, without any of a type that only a later release knows."""
        try:
            return self._game.read_events(events)
        except msgspec.ValidationError:
            return [] if len(events) == 1 else [e for one in events for e in self.read([one])]

    @property
    def view(self) -> View:
        for event in self.read(self._unseen):
            self._view.see(event)
        self._unseen.clear()
        return self._view

    @property
    def players(self) -> int:
        return len(self._setup.players)

    @cached_property
    def options(self) -> Any:
        """Without any that only a later release knows."""
        known = self._game.options.__struct_fields__
        options = {key: value for key, value in self._setup.options.items() if key in known}
        return self._game.read_options(options)

    @cached_property
    def _game(self) -> Game[Any]:
        return find_game(self._setup.game)

    @cached_property
    def _view(self) -> View:
        return self._game.observe(self.players, self.options, self._seat)


def narrate(view: View, event: Event) -> str:
    """A sentence about the event that `view` has just seen, which may be an ejection."""
    if isinstance(event, Ejected):
        return f"Seat {event.seat} is ejected, under the contract {event.contract}."
    return view.narrate(event)
