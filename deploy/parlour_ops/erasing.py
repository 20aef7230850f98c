"""Taking an erased account's name out of the files that a hall's home holds."""

import html
import json
import re
import time
from collections.abc import Collection
from typing import Final

from parlour import ParlourError
from parlour._protocol.routes import inbox_queue
from parlour._system.cache import delete_folder
from parlour.messages import Done
from parlour.messages.submissions import RUNNER, AwaitErasures
from parlour_ops import hall
from parlour_ops.home import Home
from parlour_ops.terminal.output import print_line

WAIT_SECONDS: Final = 30.0
_BROKER_MARK: Final = "broker.erase"
"""While this file exists, RabbitMQ's folder may hold an erased name."""


def erase_from_home(home: Home, names: Collection[str]) -> None:
    """Call this once the hall has erased the accounts."""
    began = time.time()
    home.write(home.path / _BROKER_MARK, "")
    if home.operator_url_file.exists():
        _wait_for_stores(home.operator_url())
    for bots in home.folder("run").glob("*.bots"):
        health_file = bots.with_suffix(".healthy")
        if not health_file.exists() or health_file.stat().st_mtime < began:
            delete_folder(bots)  # a running runner empties its own folder
    for report in home.folder("reports").glob("*.html"):
        text = html.unescape(report.read_text("utf-8"))
        if any(f">{name}<" in text for name in names):
            report.unlink()
    if names:
        _blank_in_logs(home, names)


def _blank_in_logs(home: Home, names: Collection[str]) -> None:
    spellings = {
        spelling
        for name in names
        for spelling in (name, json.dumps(name)[1:-1], inbox_queue(name).removeprefix("inbox."))
    }
    pattern = b"|".join(re.escape(spelling.encode()) for spelling in spellings)
    quoted = re.compile(rb"(?:(?<=[\"'/])|(?<=inbox\.))(?:%b)(?=[\"'/]|\+2F)" % pattern)
    for log in filter(lambda path: path.is_file(), home.folder("logs").iterdir()):
        with log.open("r+b") as file:  # in place and at the same length, since it is being added to
            for found in quoted.finditer(file.read()):
                file.seek(found.start())
                file.write(b"x" * len(found[0]))


def erase_from_broker(home: Home) -> None:
    """Call this while the hall is down. RabbitMQ has no way to empty its logs while it runs."""
    if (home.path / _BROKER_MARK).exists():
        home.clear_broker()
        (home.path / _BROKER_MARK).unlink()


def _wait_for_stores(url: str) -> None:
    try:
        hall.ask(url, AwaitErasures(), Done, to=RUNNER, timeout=WAIT_SECONDS)
    except ParlourError:
        print_line(
            "The hall has yet to rewrite its files, since a backup is reading them or a service "
            "is away. It will do so by itself as soon as it can.",
            err=True,
        )
