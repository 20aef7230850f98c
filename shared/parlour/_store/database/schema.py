"""The database's tables as they are now. A change to them needs a migration, and a test says so."""

from typing import Final

from sqlalchemy import (
    BigInteger,
    Column,
    Dialect,
    Index,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.types import TypeEngine

REVISION: Final = "2"
"""The latest migration. It is numbered like the format of the home."""


class Key(TypeDecorator[str]):
    """Text that sorts by its bytes, as in Redis."""

    impl = Text
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[str]:
        return Text(collation="C") if dialect.name == "postgresql" else Text()

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")  # PostgreSQL's text cannot hold it


metadata: Final = MetaData()

hall: Final = Table(
    "hall",
    metadata,
    Column("id", Key, primary_key=True),
    Column("batch", BigInteger, nullable=False),
)
games: Final = Table(
    "games",
    metadata,
    Column("id", Key, primary_key=True),
    Column("position", Key, nullable=False),
    Column("game", Key, nullable=False),
    Column("tournament", Key),
    Column("batch", BigInteger, nullable=False),
    Column("summary", LargeBinary, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Index("games_by_date", "position"),
    Index("games_by_game", "game", "position"),
    Index("games_by_tournament", "tournament", "position"),
)
seats: Final = Table(
    "seats",
    metadata,
    Column("player", Key, primary_key=True),
    Column("position", Key, primary_key=True),
    Column("game", Key, nullable=False),
    Index("seats_by_game", "player", "game", "position"),
    sqlite_with_rowid=False,
)
tables: Final = Table(
    "tables",
    metadata,
    Column("id", Key, primary_key=True),
    Column("position", Key, nullable=False),
    Column("batch", BigInteger, nullable=False),
    Column("data", Text, nullable=False),
    Index("tables_by_date", "position"),
)
files: Final = Table(
    "files",
    metadata,
    Column("id", Key, primary_key=True),
    Column("batch", BigInteger, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
