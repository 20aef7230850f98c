"""The two files with which a home fills in docker-compose.yml: its secrets, and its options."""

from pathlib import Path
from typing import Any, Final

import msgspec

from parlour._protocol.names import HALL
from parlour._protocol.routes import TABLES
from parlour_ops.home import Home, broker_url
from parlour_ops.stack.compose.compose_state import ENVIRONMENT_FILE, ComposeState
from parlour_ops.stack.layout import Exposure
from parlour_ops.stack.local.plan import broker_tls_lines, redis_tls_options
from parlour_ops.stack.local.programs import SERVERS
from parlour_ops.stack.ports import USUAL_PORTS, Ports
from parlour_ops.stack.servers import Servers, external_servers, format_settings, servers_to_start
from parlour_ops.stack.services import service_names
from parlour_ops.stack.tls import certificate_files

OPTIONS_FILE: Final = "compose.json"
POSTGRES: Final = "postgres"
_PEM: Final = Path("/tmp/tls.pem")
"""Where a container writes PARLOUR_TLS_PEM, since it could not read a mounted key."""
_REDIS_TLS_PORT: Final = 6380
_WEB_WITH_TLS: Final = f'umask 077; echo "$PARLOUR_TLS_PEM" > {_PEM}; exec parlour serve web'


def published_servers(home: Home, state: ComposeState) -> Servers:
    """Return the servers as this machine reaches them. Redis is left out: it has no port here."""
    secrets, ports = home.secrets(), state.ports or USUAL_PORTS
    own = Servers(
        broker_url=broker_url(HALL, secrets.broker, ports.broker),
        operator_password=secrets.operator,
        visitor_password=secrets.visitor,
    )
    return own.with_external(state.layout)


def left_out(state: ComposeState) -> list[str]:
    """The containers that this host does not run."""
    wanted = {*state.layout.services(), *servers_to_start(state.layout)}
    if TABLES in wanted and not external_servers(state.layout).database_url:
        wanted.add(POSTGRES)
    return [name for name in (*SERVERS, POSTGRES, *service_names()) if name not in wanted]


def write_environment(home: Home, state: ComposeState) -> dict[str, str]:
    """Write the file of settings that Compose reads, and return those settings."""
    secrets, ports, checkout = home.secrets(), state.ports or USUAL_PORTS, Path(state.checkout)
    files = [checkout / "docker-compose.yml", home.path / OPTIONS_FILE]
    files += checkout.glob("docker-compose.override.y*ml")
    exposure = state.layout.exposure
    settings = {
        "COMPOSE_PROJECT_NAME": state.project,
        "COMPOSE_FILE": ":".join(map(str, files)),
        "PARLOUR_PORT": str(ports.broker),
        "PARLOUR_WEB_PORT": str(ports.web),
        "PARLOUR_WEB_LISTEN": exposure.address if exposure else "127.0.0.1",
        "PARLOUR_KEEP_DAYS": str(state.layout.keep_days or ""),
        "PARLOUR_BROKER_PASSWORD": secrets.broker,
        "PARLOUR_REDIS_PASSWORD": secrets.redis,
        "PARLOUR_OPERATOR_PASSWORD": secrets.operator,
        "PARLOUR_VISITOR_PASSWORD": secrets.visitor,
    }
    # An apostrophe in a path is the one character that compose wants escaped within quotes.
    quoted = {name: value.replace("'", "\\'") for name, value in settings.items()}
    home.write(home.path / ENVIRONMENT_FILE, format_settings(quoted))
    return settings


def write_options(home: Home, state: ComposeState, *, is_podman: bool = False) -> None:
    services = _services(home, state, state.ports or USUAL_PORTS)
    if is_podman:  # Podman ignores Docker's `systempaths=unconfined`, and needs this instead
        services["runner"]["security_opt"] = ["unmask=ALL"]
    options = msgspec.json.encode({"services": services})
    home.write(home.path / OPTIONS_FILE, options.replace(b"$", b"$$"))


def _services(home: Home, state: ComposeState, ports: Ports) -> dict[str, dict[str, Any]]:
    layout, absent = state.layout, left_out(state)
    services: dict[str, dict[str, Any]] = {
        name: {"environment": {}} for name in (*SERVERS, POSTGRES)
    }
    named, servers = external_servers(layout), published_servers(home, state)
    for name in service_names():
        services[name] = {
            "environment": named.settings_for(name),
            "deploy": {"replicas": layout.replicas.get(name, 1)},
            "depends_on": {
                server: {"condition": "service_healthy", "required": server not in absent}
                for server in ([*SERVERS, POSTGRES] if name == TABLES else SERVERS)
            },
        }
    services["web"]["environment"] = {}
    if "rabbitmq" in absent:
        services["web"]["environment"]["PARLOUR_BROKER_URL"] = servers.visitor_url
    elif named.visitor_password:
        inside = servers.visitor_url.replace(f"@127.0.0.1:{ports.broker}", "@rabbitmq:5672")
        services["web"]["environment"]["PARLOUR_BROKER_URL"] = inside
    if layout.exposure:
        _add_tls(services, home, layout.exposure, ports, is_shared=layout.is_shared)
    for name in absent:
        services[name]["profiles"] = ["elsewhere"]
    return services


def _add_tls(
    services: dict[str, Any], home: Home, exposure: Exposure, ports: Ports, *, is_shared: bool
) -> None:
    files = certificate_files(home, exposure)
    pem = {"PARLOUR_TLS_PEM": "\n".join(path.read_text() for path in files)}
    lines = "\n".join(broker_tls_lines("0.0.0.0", USUAL_PORTS.tls, _PEM, _PEM))
    services["rabbitmq"]["environment"] |= pem | {"PARLOUR_TLS_SETTINGS": lines}
    services["rabbitmq"]["ports"] = [f"{exposure.address}:{ports.tls}:{USUAL_PORTS.tls}"]
    pair = dict.fromkeys(("PARLOUR_TLS_CERT", "PARLOUR_TLS_KEY"), str(_PEM))
    services["web"]["environment"] |= pem | pair
    services["web"]["command"] = ["sh", "-c", _WEB_WITH_TLS]
    if is_shared:
        options = " ".join(redis_tls_options(_REDIS_TLS_PORT, _PEM, _PEM))
        services["redis"]["environment"] |= pem | {"PARLOUR_TLS_SETTINGS": options}
        services["redis"]["ports"] = [f"{exposure.address}:{ports.redis}:{_REDIS_TLS_PORT}"]
