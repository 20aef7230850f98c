"""A progress bar with the time left, on standard error if that is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from parlour._text import printable


@contextmanager
def progress_bar(
    unit: str, seconds: float | None = None
) -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function that takes a title, how much is done, and of how much.

    For work that is cut off after `seconds`, the bar shows how much is likely to fit in them.
    """
    console = Console(stderr=True)
    with Progress(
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
    ) as progress:

        def show(title: str, done: int, total: int) -> None:
            if not progress.task_ids:  # begun here, so that a resumed run's speed is its own
                progress.add_task(printable(title, 50), completed=done, total=total)
            [task] = progress.tasks
            if seconds and task.speed:
                left = max(0, seconds - (task.elapsed or 0))
                total = min(total, done + 1 + round(task.speed * left))
            progress.update(task.id, description=printable(title, 50), completed=done, total=total)

        yield show
