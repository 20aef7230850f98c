"""A progress bar with the time left, on standard error if that is a terminal."""

import sys
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from parlour._text import printable


class ProgressBar:
    """Use it with `with`. For work that is cut off after `seconds`, it shows how much will fit."""

    def __init__(self, unit: str, seconds: float | None = None) -> None:
        self._seconds = seconds
        self._said: set[str] = set()
        console = Console(stderr=True)
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn(f"{unit},"),
            TimeRemainingColumn(),
            TextColumn("left"),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def show(self, title: str, done: int, total: int) -> None:
        if not self._bar.task_ids:  # games from before a resume must not count towards the speed
            self._bar.add_task("", completed=done, total=total)
        [task] = self._bar.tasks
        if self._seconds and task.speed:
            left = max(0, self._seconds - (task.elapsed or 0))
            total = min(total, done + 1 + round(task.speed * left))
        self._bar.update(task.id, description=printable(title, 50), completed=done, total=total)

    def note(self, text: str) -> None:
        """A note that has been printed already is not repeated."""
        if text not in self._said:
            self._said.add(text)
            print(printable(text), file=sys.stderr, flush=True)
