"""Work that waits by account. The account that has lately cost the least goes next. No I/O."""

import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterator, KeysView
from heapq import heapify, heappop, heapreplace
from typing import Final, Generic, TypeVar

from parlour._protocol.names import OPERATOR
from parlour._service.usage import Usage

MAX_WAITING: Final = 10_000
MAX_WAITING_BYTES: Final = 16 << 20
"""The two limits above are for one account."""
MAX_BYTES_OF_ALL: Final = 48 << 20
"""Past this limit, only an account that has nothing waiting may add an item."""
ITEM_BYTES: Final = 500
"""The memory that an item takes beside its size."""

T = TypeVar("T")


class FairQueue(Generic[T]):
    """A queue `for_moves` holds nobody back, and does not put the operator first."""

    def __init__(
        self, usage: Usage, *, for_moves: bool = False, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._usage = usage
        self._for_moves = for_moves
        self._clock = clock
        self._lines: dict[str, OrderedDict[Hashable, tuple[T, int]]] = {}
        self._sizes: Counter[str] = Counter()
        self._size = 0

    def __bool__(self) -> bool:
        return bool(self._lines)

    @property
    def accounts(self) -> KeysView[str]:
        return self._lines.keys()

    def holds(self, account: str, key: Hashable) -> bool:
        return key in self._lines.get(account, ())

    def is_full(self, account: str) -> bool:
        return account in self._lines and (
            len(self._lines[account]) >= MAX_WAITING
            or self._sizes[account] >= MAX_WAITING_BYTES
            or self._size >= MAX_BYTES_OF_ALL
        )

    def oldest(self, account: str) -> T:
        return next(iter(self._lines[account].values()))[0]

    def put(self, account: str, item: T, key: Hashable = None, size: int = 0) -> None:
        """The caller has checked that there is room, and that no item has this `key`."""
        if account not in self._lines:
            self._lines[account] = OrderedDict()
        self._lines[account][key or object()] = item, size
        if size:
            self._sizes[account] += size + ITEM_BYTES
            self._size += size + ITEM_BYTES

    def pop(self, account: str) -> T:
        line = self._lines[account]
        item, size = line.popitem(last=False)[1]
        if size:
            self._sizes[account] -= size + ITEM_BYTES
            self._size -= size + ITEM_BYTES
        if not line:
            del self._lines[account]
            self._sizes.pop(account, None)
        return item

    def drop(self, account: str) -> None:
        self._lines.pop(account, None)
        self._size -= self._sizes.pop(account, 0)

    def clear(self) -> None:
        self._lines.clear()
        self._sizes.clear()
        self._size = 0

    @property
    def is_ready(self) -> bool:
        """Whether `turns` would give anything now."""
        now = self._clock()
        return any(self._may_go(account, now) for account in self._lines)

    def rank(self, account: str) -> float:
        is_first = account == OPERATOR and not self._for_moves
        return -1.0 if is_first else self._usage.recent[account]

    def turns(self, seconds: float) -> Iterator[T]:
        """Yield items for about `seconds`, and charge each one's account for the time it takes."""
        if not self._lines:
            return
        usage, lines, clock, now = self._usage, self._lines, self._clock, self._clock()
        usage.age(now)
        end, order = now + seconds, [(self.rank(account), account) for account in lines]
        heapify(order)
        while order and now < end:
            rank, account = order[0]
            if account in lines and (self._for_moves or self._may_go(account, now)):
                try:
                    yield self.pop(account)
                finally:
                    began, now = now, clock()
                    usage.note_served(account, now - began, now)
                heapreplace(order, (rank if rank < 0 else usage.recent[account], account))
            else:
                heappop(order)

    def _may_go(self, account: str, now: float) -> bool:
        return self._for_moves or account == OPERATOR or not self._usage.must_wait(account, now)
