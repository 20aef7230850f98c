"""The limit on open files. Every connection to the broker or the gateway takes one."""

import resource
from contextlib import suppress
from typing import Final

WANTED_OPEN_FILES: Final = 16_384
ENOUGH_OPEN_FILES: Final = 8192
"""Enough for 2,000 browser pages, each with a connection to the broker, and as many bots."""
SPARE_OPEN_FILES: Final = 100
"""More than the broker needs for its own files and the services."""


def raise_open_files() -> int:
    """Raise this process's limit as far as the system allows, and return the new limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return WANTED_OPEN_FILES
    for limit in (WANTED_OPEN_FILES, min(hard, WANTED_OPEN_FILES), ENOUGH_OPEN_FILES):
        with suppress(ValueError, OSError):
            if limit > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
                return limit
    return soft


def too_few_open_files(limit: int) -> str | None:
    if limit >= ENOUGH_OPEN_FILES:
        return None
    return (
        f"The limit of {limit:,} open files allows about {limit - SPARE_OPEN_FILES:,} connections. "
        f"Raise the hard limit (`ulimit -Hn`) to {WANTED_OPEN_FILES:,}, and restart the hall."
    )
