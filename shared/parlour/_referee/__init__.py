"""The one referee of all games. It is given commands and the time, and does no I/O."""

from parlour._referee.clock import LAG_SECONDS
from parlour._referee.journal import Attendee, Entry, GameSpec, Seating
from parlour._referee.match import Match
from parlour._referee.misses import MissCounter
from parlour._referee.outbox import ending, event_numbers
from parlour._referee.referee import Referee

__all__ = [
    "LAG_SECONDS",
    "Attendee",
    "Entry",
    "GameSpec",
    "Match",
    "MissCounter",
    "Referee",
    "Seating",
    "ending",
    "event_numbers",
]
