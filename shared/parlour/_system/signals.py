"""Tidying up when a process is told to end, or its terminal is closed."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def interrupt() -> None:
    raise KeyboardInterrupt


@contextmanager
def on_termination(action: Callable[[], object] = interrupt) -> Iterator[None]:
    """Within the block, SIGTERM and SIGHUP call `action`, unless they are ignored, as by nohup."""
    is_main = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, lambda *_: action())
        for number in (signal.Signals if is_main else ())
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def repeat_dropped_interruptions() -> None:
    """Interrupt again when Python drops a `KeyboardInterrupt`, as it does inside a `__del__`."""
    report = sys.unraisablehook

    def hook(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, signal.raise_signal, [signal.SIGTERM]).start()
        else:
            report(dropped)

    sys.unraisablehook = hook
