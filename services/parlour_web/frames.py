"""What a page is sent of a game: after each event, how one viewer's view has changed."""

from typing import Any

import msgspec

from parlour._view_builder import narrate
from parlour.events import Event
from parlour.game import View
from parlour_web.assets import GENERIC, drawing_of


class Frame(msgspec.Struct, frozen=True, omit_defaults=True):
    event: Event
    says: str
    changes: dict[str, Any]
    """The fields of the view that differ from the frame before."""
    milestone: bool = False
    text: str | None = None
    """The view as plain text, for a game that has no drawing."""


class FrameBuilder:
    """It is given events as its viewer saw them, so a frame cannot reveal more than those."""

    def __init__(self, game_name: str, view: View) -> None:
        self.view = view
        self._is_plain = drawing_of(game_name) == GENERIC
        self._shown: dict[str, Any] = {}

    def next_frame(self, event: Event) -> Frame:
        self.view.see(event)
        before, self._shown = self._shown, msgspec.to_builtins(self.view)
        changes = {
            name: value
            for name, value in self._shown.items()
            if name not in before or before[name] != value
        }
        return self._frame(event, changes)

    def whole_frame(self, last: Event) -> Frame:
        """The whole view after `last`, for a page that has seen no frame yet."""
        return self._frame(last, self._shown)

    def _frame(self, event: Event, changes: dict[str, Any]) -> Frame:
        says = narrate(self.view, event)
        text = self.view.render() if self._is_plain else None
        return Frame(event, says, changes, event.milestone, text)
