"""What a page is sent of a game: after each event, how one viewer's view has changed."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from parlour import Event, Legal, Moved, View
from parlour._protocol.names import is_player
from parlour._protocol.view_builder import narrate
from parlour._referee.misses import MissCounter
from parlour.record import MISSED_TURNS
from parlour_web.assets import GENERIC, drawing_of


class Frame(msgspec.Struct, frozen=True, omit_defaults=True):
    number: int
    event: Event
    says: str
    changes: dict[str, Any]
    """The fields of the view that differ from the frame before."""
    milestone: bool = False
    scores: list[Any] | None = None
    """The totals, if the score sheet has a line for this event."""
    made_by: Literal["clock", "substitute"] | None = None
    """Who made the move, if the seat's player did not."""
    misses_left: int | None = None
    """Set when a player's time ran out: how many more missed turns in a row will cost the seat."""
    text: str | None = None
    """The view as plain text, for a game that has no drawing."""
    legal: list[Legal] | None = None
    """The moves that the seat had next, where a review finds fault with its choice."""


class FrameBuilder:
    """Builds frames from events as one viewer saw them, so a frame cannot reveal anything more."""

    def __init__(self, game_name: str, view: View, players: list[str]) -> None:
        self.view = view
        self._players = players
        self._is_plain = drawing_of(game_name) == GENERIC
        self._shown: dict[str, Any] = {}
        self._count = 0
        self._misses = MissCounter(len(players))
        self._makers: dict[int, Literal["clock", "substitute"]] = {}

    def mark_moves(self, timed_out: Iterable[int], by_substitute: Iterable[int]) -> None:
        """Note the numbers of coming events that are not the player's own moves."""
        self._makers |= dict.fromkeys(timed_out, "clock")
        self._makers |= dict.fromkeys(by_substitute, "substitute")

    def next_frame(self, event: Event) -> Frame:
        self.view.see(event)
        number, self._count = self._count, self._count + 1
        before, self._shown = self._shown, msgspec.to_builtins(self.view)
        changes = {
            name: value
            for name, value in self._shown.items()
            if name not in before or before[name] != value
        }
        # A deal in which nobody scores has a line too.
        is_scored = "scores" in changes or (event.milestone and self._shown.get("actor", 0) < 0)
        return Frame(
            number,
            event,
            narrate(self.view, event),
            changes,
            event.milestone,
            self._shown.get("scores") if is_scored and before else None,
            self._makers.get(number),
            self._count_miss(event.seat, number) if isinstance(event, Moved) else None,
            self.view.render() if self._is_plain else None,
        )

    def whole_frame(self, last: Frame) -> Frame:
        """The latest frame with the whole view, for a page that has not seen those before."""
        return replace(last, changes=self._shown)

    def _count_miss(self, seat: int, number: int) -> int | None:
        if self._makers.get(number) != "clock" or not is_player(self._players[seat]):
            self._misses.reset(seat)
            return None
        self._misses.miss(seat, number)
        return max(1, MISSED_TURNS - self._misses.counts[seat])
