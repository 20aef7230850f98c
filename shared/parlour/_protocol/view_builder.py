"""A seat's view on the client's side, kept up from the events that arrive."""

import zlib
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any, Final, Self

import msgspec

from parlour.events import Ejected, Event
from parlour.game import Game, View
from parlour.messages.games import News, Setup
from parlour.registry import find_game

# Events that a bot has not looked at are encoded past the first limit, and deflated past the
# second. As objects they take 300 bytes each, and one process may hold thousands of seats.
_MAX_OBJECTS: Final = 20
_MAX_ENCODED_BYTES: Final = 4096
_encode_lines: Final = msgspec.json.Encoder().encode_lines
_decode_lines: Final = msgspec.json.Decoder().decode_lines


class ViewBuilder:
    """Builds the view only when it is read, so a bot that never looks pays nothing."""

    def __init__(self, setup: Setup, seat: int | None) -> None:
        self._setup = setup
        self._seat = seat
        self._unseen: list[Any] = []
        self._encoded = b""
        self._deflated: list[bytes] = []

    @classmethod
    def follow(cls, builder: Self | None, news: News) -> Self:
        """Add news to what `builder` has seen, or begin with a game's first news."""
        if builder is None:
            if news.setup is None:
                raise ValueError("a view has to start from the game's first event")
            builder = cls(news.setup, news.seat)
        builder._unseen += news.events
        if len(builder._unseen) > _MAX_OBJECTS:
            builder._pack()
        return builder

    def copy(self) -> Self:
        """Return a copy that later news does not change, for another thread to read."""
        builder = type(self)(self._setup, self._seat)
        builder._view = deepcopy(self.view)
        return builder

    def read(self, events: Sequence[Any]) -> list[Event]:
        """Return the events as structs, leaving out any whose type only a later release knows."""
        try:
            return self._game.read_events(events)
        except msgspec.ValidationError:
            return [] if len(events) == 1 else [e for one in events for e in self.read([one])]

    @property
    def view(self) -> View:
        if self._deflated or self._encoded:
            lines = b"".join([*map(zlib.decompress, self._deflated), self._encoded])
            self._unseen[:0] = _decode_lines(lines)
            self._deflated, self._encoded = [], b""
        for event in self.read(self._unseen):
            self._view.see(event)
        self._unseen.clear()
        return self._view

    @property
    def players(self) -> int:
        return len(self._setup.players)

    @cached_property
    def options(self) -> Any:
        """The table's options, leaving out any that only a later release knows."""
        known = self._game.options.__struct_fields__
        options = {key: value for key, value in self._setup.options.items() if key in known}
        return self._game.read_options(options)

    def _pack(self) -> None:
        self._encoded += _encode_lines(self._unseen)
        self._unseen = []
        if len(self._encoded) > _MAX_ENCODED_BYTES:
            self._deflated.append(zlib.compress(self._encoded, 1))
            self._encoded = b""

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
