"""Connecting to SQLite or PostgreSQL, with a limit on every wait."""

from pathlib import Path
from typing import Any, Final

from sqlalchemy import Connection, Engine, create_engine, event, make_url

from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError

LOCK_SECONDS: Final = 2
"""How long a service waits for a lock that somebody else holds."""
READ_STATEMENT_SECONDS: Final = 10
WRITE_STATEMENT_SECONDS: Final = 120
IDLE_SECONDS: Final = 30
"""PostgreSQL frees the locks of a service that freezes for this long within a transaction."""
COMMAND_LOCK_SECONDS: Final = 60
"""How long a backup or a restore waits for a lock. Its statements may take any time."""

_SQLITE_SETTINGS: Final = "journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"
_LIBPQ_DEFAULTS: Final = {
    "connect_timeout": 5,
    # With these, a call to a server that is cut off fails after half a minute.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}


def make_engine(url: str, *, is_service: bool) -> tuple[Engine, str]:
    """Return an engine, and a name for the database that holds no password.

    The engine's errors never show a statement's values, which may be hidden cards.
    """
    if (url := url.strip()).startswith("sqlite"):
        return _sqlite(url, LOCK_SECONDS if is_service else COMMAND_LOCK_SECONDS)
    return _postgresql(url, is_service)


def _sqlite(url: str, lock_seconds: int) -> tuple[Engine, str]:
    file = make_url(url).database or ""
    Path(file).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The driver by itself would leave a change to the tables outside any transaction.
    arguments = {"timeout": lock_seconds, "isolation_level": None}
    engine = create_engine(url, hide_parameters=True, connect_args=arguments)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for setting in _SQLITE_SETTINGS:
            connection.execute(f"PRAGMA {setting}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that has read does not wait for the lock to write, so it takes that first.
        driver: Any = connection.connection.driver_connection
        driver.execute("BEGIN IMMEDIATE" if _writes(connection) else "BEGIN")

    return engine, file


def _postgresql(url: str, is_service: bool) -> tuple[Engine, str]:
    import psycopg  # a hall with SQLite need not load it

    try:  # libpq reads the URL, so that it means what it means to psql
        given = psycopg.conninfo.conninfo_to_dict(f"postgresql://{url.partition('://')[2]}")
    except psycopg.Error:
        raise _bad_url() from None
    if "@" in f"{given.get('host')} {given.get('dbname')}":  # a part of the password
        raise _bad_url()
    settings: dict[str, Any] = _LIBPQ_DEFAULTS | given | {"client_encoding": "UTF8"}
    engine = create_engine("postgresql+psycopg://", hide_parameters=True, connect_args=settings)

    @event.listens_for(engine, "begin")
    def set_limits(connection: Connection) -> None:
        """They are set for each transaction, since a pool before the server may share sessions."""
        limits: dict[str, float] = {"lock_timeout": COMMAND_LOCK_SECONDS}
        if is_service:
            longest = WRITE_STATEMENT_SECONDS if _writes(connection) else READ_STATEMENT_SECONDS
            limits = {
                "lock_timeout": LOCK_SECONDS,
                "statement_timeout": longest,
                "idle_in_transaction_session_timeout": IDLE_SECONDS,
            }
        statements = (f"SET LOCAL {name} = '{seconds}s'" for name, seconds in limits.items())
        connection.exec_driver_sql(";".join(statements))

    return engine, f"PostgreSQL at {printable(str(given.get('host', 'its socket')))}"


def _writes(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("writes"))


def _bad_url() -> ParlourError:
    """libpq's own message would repeat the password."""
    return ParlourError(
        ErrorCode.BAD_SETTING,
        "PostgreSQL cannot read the database's URL; check its parameters, and in the password "
        "write @ as %40, / as %2F and % as %25",
    )
