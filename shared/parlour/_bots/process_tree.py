"""Ending all the processes that a bot has started, wherever they have moved to."""

import os
from contextlib import suppress
from typing import Final

import psutil

MARK: Final = "PARLOUR_BOT_RUN"
"""A variable that a bot's processes inherit. It finds those whose parents have ended."""


def end_processes(root: int | None, mark: str) -> None:
    """Kill the descendants of the process `root`, and all others that carry the mark."""
    found = []
    with suppress(psutil.Error):
        found += psutil.Process(root).children(recursive=True) if root else []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and process.environ().get(MARK) == mark:
                found.append(process)
    for process in found:
        with suppress(psutil.Error):
            process.kill()
