"""Runs commands and opens pages, and keeps the time of each under its name."""

import shlex
import sys
import time
from contextlib import contextmanager


class Timer:
    def __init__(self, shell, **values):
        self.shell, self.values, self.seconds = shell, values, {}
        """`values` fill the places such as `{student}`, which stay as they are in the names."""

    @contextmanager
    def timing(self, name):
        began = time.perf_counter()
        yield
        self.seconds[name] = time.perf_counter() - began
        print(f"{self.seconds[name]:8.2f} {name}", file=sys.stderr, flush=True)

    def __call__(self, line, *, note="", typed="", status=0):
        """Run `parlour` with these words, and return what it printed."""
        words = [word.format_map(self.values) for word in shlex.split(line)]
        with self.timing(f"{line} ({note})" if note else line):
            return self.shell.run(*words, typed=typed, status=status).stdout
