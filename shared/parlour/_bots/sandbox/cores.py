"""A core for each sandboxed game, so that a busy bot slows no other game."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from parlour._system.cache import cache_folder


@contextmanager
def own_core() -> Iterator[None]:
    """Wait for a core that no other game has, and keep this thread and its children on it."""
    cores = os.sched_getaffinity(0)
    with ExitStack() as held:
        while (core := _take_one(cores, held)) is None:
            time.sleep(0.05)
        os.sched_setaffinity(0, {core})
        held.callback(os.sched_setaffinity, 0, cores)
        yield


def _take_one(cores: set[int], held: ExitStack) -> int | None:
    for core in cores:
        with suppress(Timeout):
            held.enter_context(FileLock(cache_folder("cores") / f"{core}.lock", timeout=0))
            return core
    return None
