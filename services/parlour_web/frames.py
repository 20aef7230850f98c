"""What a page is sent of a game: after each event, how one viewer's view has changed."""

from typing import Any

import msgspec

from parlour.events import Ejected, Event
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


class Camera:
    """It is given events as its viewer saw them, so no frame can hold more than they do."""

    def __init__(self, game_name: str, view: View) -> None:
        self.view = view
        self._is_plain = drawing_of(game_name) == GENERIC
        self._shown: dict[str, Any] = {}

    def shoot(self, event: Event) -> Frame:
        self.view.see(event)
        before, self._shown = self._shown, msgspec.to_builtins(self.view)
        changes = {
            name: value
            for name, value in self._shown.items()
            if name not in before or before[name] != value
        }
        return self._frame(event, changes)

    def still(self, last: Event) -> Frame:
        """The whole view after `last`, for a page that has seen no frame yet."""
        return self._frame(last, self._shown)

    def _frame(self, event: Event, changes: dict[str, Any]) -> Frame:
        if isinstance(event, Ejected):
            says = f"Seat {event.seat} is ejected, under the contract {event.contract}."
        else:
            says = self.view.narrate(event)
        text = self.view.render() if self._is_plain else None
        return Frame(event, says, changes, event.milestone, text)
