"""Checking that a database can hold a hall, and bringing its tables up to date."""

from sqlalchemy import Connection, inspect, text

from parlour._store.database.schema import REVISION
from parlour.errors import ErrorCode, ParlourError


def revision_of(connection: Connection) -> str | None:
    """Return the database's format, or None if Parlour has not used the database yet."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if not found.isdecimal() or int(found) > int(REVISION):
        message = f"the database holds format {found}, and this Parlour reads format {REVISION}"
        raise ParlourError(ErrorCode.BAD_STORE, message)
    return found


def wrong_encoding(connection: Connection) -> str | None:
    """Say what to do if the database cannot store text in every script."""
    if connection.dialect.name == "sqlite":
        return None
    if (encoding := connection.scalar(text("SHOW server_encoding"))) == "UTF8":
        return None
    return (
        f"the database's encoding is {encoding}, and Parlour needs UTF8; make another with "
        "`CREATE DATABASE name ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0`"
    )


def require_fit_for_a_hall(connection: Connection) -> None:
    """Refuse a database in which Parlour cannot make its tables, or cannot store every name."""
    if connection.dialect.name == "sqlite":
        return
    if problem := wrong_encoding(connection):
        raise ParlourError(ErrorCode.BAD_STORE, problem)
    user, schema, may_create = connection.execute(
        text(
            "SELECT quote_ident(current_user), quote_ident(current_schema()),"
            " has_schema_privilege(current_schema(), 'CREATE')"
        )
    ).one()
    if not may_create:
        raise ParlourError(
            ErrorCode.BAD_STORE,
            f"{user} may not make tables in the database; have its owner run "
            f"`GRANT USAGE, CREATE ON SCHEMA {schema or 'public'} TO {user}` in it",
        )


def upgrade(connection: Connection) -> None:
    from alembic import command, config  # only a new or an older database needs it

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "parlour._store.database:migrations")
    command.upgrade(settings, "head")
