"""Reads and checks the `--servers` file, with the addresses of RabbitMQ, Redis and a database."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Final, Self

import msgspec
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._protocol.credentials import account_url
from parlour._protocol.names import HALL, OPERATOR, VISITOR
from parlour._protocol.routes import TABLES
from parlour._text import printable
from parlour_ops.stack.layout import Layout

WITH_DATABASE: Final = (TABLES, "arena", "runner")
"""The services that use the database."""
STORELESS: Final = ("bots", "web")
"""Services that are not given Redis's password, since they do not need it."""
MAX_FILE_BYTES: Final = 64 << 10
_URL_SHAPES: Final = {
    "PARLOUR_BROKER_URL": ("amqp", f"{HALL}:PASSWORD@HOST:PORT/%2F"),
    "PARLOUR_ADMIN_URL": ("http", f"{HALL}:PASSWORD@HOST:PORT"),
    "PARLOUR_REDIS_URL": ("redis", ":PASSWORD@HOST:PORT/0"),
    "PARLOUR_DATABASE_URL": ("postgresql", "USER:PASSWORD@HOST:PORT/DATABASE"),
}
_DATABASE_PREFIXES: Final = "postgresql://", "postgres://", "postgresql+psycopg://", "sqlite:////"


class Servers(msgspec.Struct, frozen=True, rename=lambda name: f"PARLOUR_{name.upper()}"):
    """Each field is a `PARLOUR_*` setting. An empty one is not set."""

    broker_url: str = ""
    admin_url: str = ""
    """RabbitMQ's management API, through which the table manager makes accounts."""
    redis_url: str = ""
    operator_password: str = ""
    visitor_password: str = ""
    database_url: str = ""

    @property
    def operator_url(self) -> str:
        return account_url(self.broker_url, OPERATOR, self.operator_password)

    @property
    def visitor_url(self) -> str:
        return account_url(self.broker_url, VISITOR, self.visitor_password)

    def settings(self) -> dict[str, str]:
        return {name: value for name, value in msgspec.to_builtins(self).items() if value}

    def settings_for(self, service: str) -> dict[str, str]:
        """Return only the settings that this service needs. The table manager needs them all."""
        if service == TABLES:
            return self.settings()
        redis_url = "" if service in STORELESS else self.redis_url
        database_url = self.database_url if service in WITH_DATABASE else ""
        return Servers(self.broker_url, redis_url=redis_url, database_url=database_url).settings()

    def with_external(self, layout: Layout) -> Self:
        return msgspec.convert(self.settings() | external_servers(layout).settings(), type(self))


def external_servers(layout: Layout) -> Servers:
    """Read the `--servers` file, and check that it has what this machine's services need."""
    servers = _read(Path(layout.servers)) if layout.servers else Servers()
    if layout.database:
        check_url("PARLOUR_DATABASE_URL", layout.database)
        servers = msgspec.structs.replace(servers, database_url=layout.database.strip())
    if TABLES not in layout.services():
        needed = ["BROKER_URL", "REDIS_URL", "OPERATOR_PASSWORD", "VISITOR_PASSWORD"]
        if any(service in layout.services() for service in WITH_DATABASE):
            needed.append("DATABASE_URL")
        who = "a host without the tables service"
    else:
        needed = ["BROKER_URL", "ADMIN_URL"] if servers.broker_url or servers.admin_url else []
        who = "the tables service, unless --only leaves it out,"
    names = (f"PARLOUR_{name}" for name in needed)
    if missing := [name for name in names if name not in servers.settings()]:
        raise ParlourError(
            ErrorCode.BAD_SETTING, f"{who} needs {', '.join(missing)} in the file of --servers"
        )
    return servers


def servers_to_start(layout: Layout) -> set[str]:
    """Return which of `rabbitmq` and `redis` the hall runs itself."""
    named = external_servers(layout)
    urls = {"rabbitmq": named.broker_url, "redis": named.redis_url}
    return {name for name, url in urls.items() if not url}


def check_url(name: str, text: str, users: Collection[str] = (HALL,)) -> None:
    """Check a setting's URL. The error does not repeat the text, since that holds a password."""
    scheme, rest = _URL_SHAPES[name]
    with suppress(ValueError):
        if _has_shape(text.strip(), scheme, users):
            return
    other = "sqlite:////FILE" if scheme == "postgresql" else f"{scheme}s:// for TLS"
    raise ParlourError(
        ErrorCode.BAD_SETTING, f"{name} must look like {scheme}://{rest}, or {other}"
    )


def _has_shape(text: str, scheme: str, users: Collection[str]) -> bool:
    if scheme == "postgresql":  # libpq reads the rest, which may list several hosts
        return text.startswith(_DATABASE_PREFIXES)
    url = URL(text)
    names_a_server = url.scheme in (scheme, f"{scheme}s") and bool(url.host)
    if scheme == "amqp":
        has_default_vhost = url.path in ("/", "//")  # the second is how `/%2F` is decoded
        return names_a_server and has_default_vhost and url.user in users and bool(url.password)
    return names_a_server or (scheme, url.scheme) == ("redis", "unix")


def _read(path: Path) -> Servers:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ParlourError(
            ErrorCode.BAD_SETTING, f"cannot read {path}, the file of --servers: {error.strerror}"
        ) from None
    if len(content) > MAX_FILE_BYTES:
        raise ParlourError(ErrorCode.TOO_LARGE, f"{path} is over {MAX_FILE_BYTES >> 10} KiB")
    settings = read_settings(content.decode("utf-8-sig", errors="replace"))
    known = Servers.__struct_encode_fields__
    if not settings or not settings.keys() <= set(known):
        raise ParlourError(
            ErrorCode.BAD_SETTING,
            f"each line of {printable(str(path))} must be NAME=VALUE, for {', '.join(known)}",
        )
    for name in _URL_SHAPES.keys() & settings.keys():
        check_url(name, settings[name])
    return msgspec.convert(settings, Servers)


def read_settings(text: str) -> dict[str, str]:
    """Read lines of NAME=VALUE, as a shell, systemd or Compose does."""
    settings = {}
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            name, _, value = map(str.strip, line.removeprefix("export ").partition("="))
            is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
            settings[name] = value[1:-1] if is_quoted else value
    return settings


def format_settings(settings: dict[str, str]) -> str:
    return "".join(f"{name}='{value}'\n" for name, value in settings.items())
