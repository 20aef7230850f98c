"""Steps that Ctrl-C, SIGTERM or a closed terminal must not leave half done."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from parlour._system.signals import on_termination


@contextmanager
def uninterrupted(step: str) -> Iterator[None]:
    def explain(*_: object) -> None:
        with suppress(OSError, RuntimeError):  # the terminal may be gone
            print(f"Finishing {step} first.", file=sys.stderr, flush=True)

    before = signal.signal(signal.SIGINT, explain)
    try:
        with on_termination(explain):
            yield
    finally:
        signal.signal(signal.SIGINT, before)
