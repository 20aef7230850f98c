"""When a home's hall was last backed up."""

from datetime import UTC, datetime
from typing import Final

import msgspec

from parlour_ops.home import FORMAT, Home

_FILE: Final = "last-backup.json"


class LastBackup(msgspec.Struct, frozen=True):
    made: datetime
    format: int = FORMAT


def last_backup(home: Home) -> LastBackup | None:
    return home.load(_FILE, LastBackup)


def note_backup(home: Home) -> None:
    home.write(home.path / _FILE, msgspec.json.encode(LastBackup(datetime.now(UTC))))
