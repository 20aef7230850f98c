"""The one referee of all games. It is given commands and the time, and does no I/O."""

from parlour._referee.clock import LAG_SECONDS
from parlour._referee.journal import Attendee, Entry, GameSpec, Seating
from parlour._referee.misses import MissCounter
from parlour._referee.outbox import ending, event_numbers
from parlour._referee.referee import Referee
from parlour._referee.violations import CONTRACTS, CRASH, MALFORMED, TIMEOUT

__all__ = [
    "CONTRACTS",
    "CRASH",
    "LAG_SECONDS",
    "MALFORMED",
    "TIMEOUT",
    "Attendee",
    "Entry",
    "GameSpec",
    "MissCounter",
    "Referee",
    "Seating",
    "ending",
    "event_numbers",
]
