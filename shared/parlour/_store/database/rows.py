"""What goes into the database, in the form in which Redis held it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias


class GameRow(NamedTuple):
    summary: bytes
    record: bytes
    """The record is compressed with zlib."""


class TableRow(NamedTuple):
    position: bytes
    """The table's id, dated by when the table was closed."""
    data: bytes


class FileRow(NamedTuple):
    name: bytes
    data: bytes
    """Empty data means that the file is to be deleted."""


Row: TypeAlias = GameRow | TableRow | FileRow


class Batch(NamedTuple):
    games: Sequence[GameRow] = ()
    tables: Sequence[TableRow] = ()
    files: Sequence[FileRow] = ()
    number: int = 0
    """Redis counts the batches, so a backup can tell what had finished at its instant."""

    def one_by_one(self) -> Iterator[tuple[Row, "Batch"]]:
        """Yield each row, with a batch of the same number that holds nothing else."""
        yield from ((row, Batch(games=[row], number=self.number)) for row in self.games)
        yield from ((row, Batch(tables=[row], number=self.number)) for row in self.tables)
        yield from ((row, Batch(files=[row], number=self.number)) for row in self.files)


class GameFilter(NamedTuple):
    player: str | None = None
    game: str | None = None
    tournament: str | None = None
    since: str = ""
    """The earliest position that is wanted."""
