"""The latest ejection of one of the user's bots, which `parlour bot debug` opens by default."""

from contextlib import suppress
from pathlib import Path

import msgspec

from parlour import Record
from parlour.messages.games import YouWereEjected
from parlour_ops.home import Home


def last_ejection_file() -> Path:
    return Home.from_environment().path / "last-ejection.json"


def remember_ejection(game: Record | YouWereEjected) -> None:
    if isinstance(game, YouWereEjected) or game.ejections:
        with suppress(OSError):  # `parlour play` must work even if the home cannot be written
            Home.from_environment().write(last_ejection_file(), msgspec.json.encode(game) + b"\n")
