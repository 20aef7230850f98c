"""What is stored of a game in progress: its spec, then an entry for each step."""

from datetime import datetime
from typing import Any, Final, Literal

import msgspec

from parlour._protocol.names import browser_user
from parlour.messages.tables import TimeControl
from parlour.record import Ejection

FORMAT: Final = 1


class Attendee(msgspec.Struct, frozen=True, omit_defaults=True):
    """A player, a house bot or a spectator."""

    name: str
    live: bool = False
    views: bool = False
    away: bool = False
    """True if the seat is held under this name while a substitute plays it."""
    absence: Literal["stood-up", "absent", "booted"] = "stood-up"
    """Why it is away."""
    program: bool = True
    """Whether the account's own inbox hears of the game. `live` and `views` apply to that."""
    browser: Literal["watches", "plays"] | None = None
    """Whether the account's browsers follow the game live, and whether they are sent its turns."""
    nickname: str = ""
    """The name that the seats are told, if it is not `name`."""

    @property
    def listeners(self) -> list["Attendee"]:
        """Its program and its browsers, each named by its user on the broker."""
        program = [Attendee(self.name, self.live, self.views)] if self.program else []
        return program + ([Attendee(browser_user(self.name), live=True)] if self.browser else [])

    @property
    def movers(self) -> list[str]:
        """The users of the broker who are sent its turns, and may answer them."""
        program = [self.name] if self.program else []
        return [*program, browser_user(self.name)] if self.browser == "plays" else program


class Seating(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who attends a game. A table sends the whole of it with each change."""

    seats: list[Attendee]
    spectators: list[Attendee] = []
    closed: bool = False
    stopped_by: str | None = None
    """Who closed the table or stopped the game."""

    @property
    def present(self) -> set[str]:
        return {each.name for each in (*self.seats, *self.spectators) if not each.away}


class GameSpec(msgspec.Struct, frozen=True, kw_only=True):
    """Everything that is settled before a game's first event."""

    format: int = FORMAT
    id: str
    game: str
    options: dict[str, Any]
    seating: Seating
    secret: str
    started: datetime
    time: TimeControl = TimeControl()
    strict: bool = True
    table: str | None = None
    chosen_deal: bool = False
    rated: bool | None = None
    """None in a game that was stored before this field existed."""
    report_to: str = "tables"
    """The service that is owed the result."""
    host: str | None = None
    course_id: str = ""
    assignment_id: str = ""


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """One step: a move, an outcome of chance, an ejection or a change of seating."""

    events: list[Any] = []
    thinking_ms: int | None = None
    """Present for a move, whose event comes first."""
    bank: float | None = None
    """What is left in the mover's bank, once it has been drawn on."""
    substituted: bool = False
    bot_failed: bool = False
    """True if the move was substituted because a house bot crashed or broke a rule."""
    ejection: Ejection | None = None
    seating: Seating | None = None
