"""What each account has lately cost one replica, in time and bytes. No I/O."""

from collections import defaultdict
from heapq import nlargest
from math import inf
from typing import Final

SECONDS_PER_BYTE: Final = 1 / 50e6
"""About what the broker spends on a byte."""
FAIR_SHARE: Final = 0.5
"""The share of a replica's time that one account may take while others are waiting."""
WAITING_SECONDS: Final = 0.05
"""An account that was served this recently counts as waiting: its next message is on its way."""
HEAVIEST: Final = 5

_STEP_SECONDS: Final = 0.1
_KEPT: Final = 0.9
"""The fraction of recorded cost that is kept at each step."""
_KEPT_IN_AVERAGE: Final = 0.98


class Usage:
    def __init__(self) -> None:
        self.recent: defaultdict[str, float] = defaultdict(float)
        """Each account's share of about the last second."""
        self._average: dict[str, float] = {}
        self._step = 0
        self._last = self._last_but_one = "", -inf
        """The last two accounts that were served within their share, and when."""

    def charge(self, account: str, seconds: float = 0.0, size: int = 0) -> None:
        self.recent[account] += seconds + size * SECONDS_PER_BYTE

    def note_served(self, account: str, seconds: float, now: float) -> None:
        share = self.recent[account] = self.recent[account] + seconds
        if share <= FAIR_SHARE:
            if account != self._last[0]:
                self._last_but_one = self._last
            self._last = account, now

    def must_wait(self, account: str, now: float) -> bool:
        """Return whether the account is over its share while another account is waiting."""
        _, served = self._last_but_one if self._last[0] == account else self._last
        return self.recent[account] > FAIR_SHARE and now - served < WAITING_SECONDS

    def age(self, now: float) -> None:
        steps = int(now / _STEP_SECONDS) - self._step
        if steps <= 0:
            return
        self._step += steps
        kept, kept_in_average = _KEPT**steps, _KEPT_IN_AVERAGE**steps
        average = {account: share * kept_in_average for account, share in self._average.items()}
        # The sum of what each of those steps would have added.
        added = (1 - _KEPT_IN_AVERAGE) * (kept_in_average - kept) / (_KEPT_IN_AVERAGE - _KEPT)
        for account, share in list(self.recent.items()):
            average[account] = average.get(account, 0.0) + share * added
            self.recent[account] *= kept
            if share < 1e-6:
                del self.recent[account]
        self._average = {account: share for account, share in average.items() if share > 1e-5}

    def heaviest(self) -> dict[str, float]:
        """Return the largest shares of about the last five seconds, down to a thousandth."""
        top = nlargest(HEAVIEST, self._average.items(), key=lambda pair: pair[1])
        return {account: round(share, 3) for account, share in top if share >= 0.001}
