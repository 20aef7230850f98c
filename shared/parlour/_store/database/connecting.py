"""Connecting to SQLite or PostgreSQL, and bringing the tables up to date."""

from pathlib import Path
from typing import Any, Final

from sqlalchemy import Connection, Engine, create_engine, event, inspect, make_url, text

from parlour._store.database.schema import REVISION
from parlour.errors import ErrorCode, ParlourError

CONNECT_SECONDS: Final = 5
LOCK_SECONDS: Final = 30
_SQLITE_SETTINGS: Final = "journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"


def make_engine(url: str) -> Engine:
    """The engine's errors never show a statement's values, which may be hidden cards."""
    address = make_url(url.strip())
    if address.get_backend_name() != "sqlite":
        return create_engine(
            address.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            connect_args={"connect_timeout": CONNECT_SECONDS},
        )
    Path(address.database or "").parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The driver by itself would leave a change to the tables outside any transaction.
    arguments = {"timeout": LOCK_SECONDS, "isolation_level": None}
    engine = create_engine(address, hide_parameters=True, connect_args=arguments)
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(
        engine, "begin", lambda opened: opened.connection.driver_connection.execute("BEGIN")
    )
    return engine


def _configure_sqlite(connection: Any, _: object) -> None:
    for setting in _SQLITE_SETTINGS:
        connection.execute(f"PRAGMA {setting}")


def revision_of(connection: Connection) -> str | None:
    """Return the database's format, or None if Parlour has not used the database yet."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if not found.isdecimal() or int(found) > int(REVISION):
        message = f"the database holds format {found}, and this Parlour reads format {REVISION}"
        raise ParlourError(ErrorCode.BAD_STORE, message)
    return found


def upgrade(connection: Connection) -> None:
    from alembic import command, config  # only a new or an older database needs it

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "parlour._store.database:migrations")
    command.upgrade(settings, "head")
