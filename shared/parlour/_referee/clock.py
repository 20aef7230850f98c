"""A limit for each move, a bank for each seat, and an allowance for starting up."""

from math import inf
from typing import Final

from parlour.messages.tables import TimeControl

LAG_SECONDS: Final = 0.1
"""The time on each move that is blamed on the network, and not charged."""
REMINDER_SECONDS: Final = 3.0
"""The longest that an open turn waits before it is sent again."""


class Clock:
    def __init__(self, control: TimeControl, players: int) -> None:
        self.banks = [control.bank] * players
        self.due = inf
        """When the open turn next needs attention: a reminder or its end."""
        self._control = control
        self._starting = set(range(players))
        self._seat = 0
        self._since: float | None = None
        self._free = control.move
        """The seconds of the open turn that cost nothing from the bank."""

    @property
    def allowed(self) -> float:
        """The seconds that the open turn may take, the bank included."""
        return self._free + self.banks[self._seat]

    def allow_startup(self, seat: int) -> None:
        self._starting.add(seat)

    def set_for(self, seat: int) -> None:
        """Open a turn. Its time does not run until `start`."""
        self._seat, self._since, self.due = seat, None, inf
        self._free = self._control.move + (self._control.startup if seat in self._starting else 0)

    def start(self, now: float) -> None:
        if self._since is None:
            self._since = now
            self._remind(now, self._free + self.banks[self._seat])

    def schedule(self, now: float) -> None:
        self._remind(now, self.left(now))

    def _remind(self, now: float, left: float) -> None:
        is_last = left <= 2 * LAG_SECONDS
        self.due = now + (left + LAG_SECONDS if is_last else min(REMINDER_SECONDS, left / 2))

    def left(self, now: float) -> float:
        return max(0.0, self.allowed - self.used(now))

    def has_expired(self, now: float) -> bool:
        return self.used(now) >= self.allowed + LAG_SECONDS

    def stop(self, now: float) -> float:
        """Charge the seat for its move, and return the seconds that it took."""
        used = self.used(now)
        over = used - self._free - LAG_SECONDS
        if over > 0:
            self.banks[self._seat] = max(0.0, self.banks[self._seat] - over)
        self._starting.discard(self._seat)
        self._since, self.due = None, inf
        return used

    def used(self, now: float) -> float:
        return 0.0 if self._since is None or now < self._since else now - self._since
