"""The first tables. Format 1 had no database."""

from secrets import token_hex

from alembic import op
from sqlalchemy import BigInteger, Column, LargeBinary, Text

revision = "2"
down_revision = None

_KEY = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    hall = op.create_table(
        "hall", Column("id", _KEY, primary_key=True), Column("batch", BigInteger, nullable=False)
    )
    op.bulk_insert(hall, [{"id": token_hex(8), "batch": 0}])
    op.create_table(
        "games",
        Column("id", _KEY, primary_key=True),
        Column("position", _KEY, nullable=False),
        Column("game", _KEY, nullable=False),
        Column("tournament", _KEY),
        Column("batch", BigInteger, nullable=False),
        Column("summary", LargeBinary, nullable=False),
        Column("record", LargeBinary, nullable=False),
    )
    op.create_index("games_by_date", "games", ["position"])
    op.create_index("games_by_game", "games", ["game", "position"])
    op.create_index("games_by_tournament", "games", ["tournament", "position"])
    op.create_table(
        "seats",
        Column("player", _KEY, primary_key=True),
        Column("position", _KEY, primary_key=True),
        Column("game", _KEY, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("seats_by_game", "seats", ["player", "game", "position"])
    op.create_table(
        "tables",
        Column("id", _KEY, primary_key=True),
        Column("position", _KEY, nullable=False),
        Column("batch", BigInteger, nullable=False),
        Column("data", Text, nullable=False),
    )
    op.create_index("tables_by_date", "tables", ["position"])
    op.create_table(
        "files",
        Column("id", _KEY, primary_key=True),
        Column("batch", BigInteger, nullable=False),
        Column("data", LargeBinary, nullable=False),
    )
