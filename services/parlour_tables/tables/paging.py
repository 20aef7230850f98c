"""Reading an index of `dated` ids, a page at a time and newest first."""

from collections.abc import Awaitable, Callable
from typing import Final, TypeVar

from parlour._store.positions import undated
from parlour._store.store import Store
from parlour.messages.results import MAX_PAGE

CHUNK: Final = MAX_PAGE + 1
"""One more than a page, which shows whether another page follows."""
_CHUNKS: Final = 10
"""How many chunks one request searches, so that a filter with few matches delays nobody."""

T = TypeVar("T")


async def read_index(store: Store, index: str, after: str | None, since: str = "") -> list[str]:
    newest = f"({after}" if after else "+"
    found = await store.redis.zrevrangebylex(index, newest, f"[{since}", 0, CHUNK)
    return [member.decode() for member in found]


async def read_page(
    read: Callable[[str | None], Awaitable[list[str]]],
    select: Callable[[list[str]], Awaitable[list[T | None]]],
    after: str | None,
    limit: int,
) -> tuple[list[T], str | None]:
    """Return a page, and the position after which the next page begins.

    `read` returns the next `CHUNK` positions, and `select` returns None for an id to leave out.
    """
    page: list[T] = []
    for _ in range(_CHUNKS):
        members = await read(after)
        items = await select(list(map(undated, members))) if members else []
        for member, item in zip(members, items, strict=True):
            if item is not None:
                if len(page) == limit:
                    return page, after
                page.append(item)
            after = member
        if len(members) < CHUNK:
            return page, None
    return page, after
