"""Reading an index of `dated` ids, a page at a time and newest first."""

from collections.abc import Awaitable, Callable
from typing import Final, TypeVar

from parlour._service import Store

_CHUNK: Final = 200
_CHUNKS: Final = 10
"""How far one request searches, so that a filter that few pass holds up nobody else."""

T = TypeVar("T")


async def read_page(
    store: Store,
    index: str,
    select: Callable[[list[str]], Awaitable[list[T | None]]],
    after: str | None,
    limit: int,
) -> tuple[list[T], str | None]:
    """The page, and where the next begins. `select` gives None for an id that is left out."""
    page: list[T] = []
    for _ in range(_CHUNKS):
        found = await store.redis.zrevrangebylex(
            index, f"({after}" if after else "+", "-", 0, _CHUNK
        )
        members = [member.decode() for member in found]
        items = await select([it.partition(":")[2] for it in members]) if members else []
        for member, item in zip(members, items, strict=True):
            if item is not None:
                if len(page) == limit:
                    return page, after
                page.append(item)
            after = member
        if len(members) < _CHUNK:
            return page, None
    return page, after
