"""Tells later commands, and other hosts, where a running hall is."""

from typing import Final

from yarl import URL

from parlour._protocol.credentials import account_url
from parlour._protocol.names import HALL
from parlour_ops.home import Home
from parlour_ops.stack.layout import Exposure, Layout
from parlour_ops.stack.ports import Ports
from parlour_ops.stack.servers import Servers, format_settings, servers_to_start
from parlour_ops.stack.tls import certificate_files, public_url

SHARED_SERVERS_FILE: Final = "servers.env"


def announce(home: Home, layout: Layout, ports: Ports, servers: Servers) -> None:
    exposure = layout.exposure
    site = f"https://{exposure.host}" if exposure else "http://127.0.0.1"
    pages = f"{site}:{ports.web}/" if "web" in layout.services() else None
    is_open = exposure is not None and "rabbitmq" in servers_to_start(layout)
    public = public_url(home, exposure, ports.tls) if exposure and is_open else None
    home.announce(servers.operator_url, pages, public)
    if exposure and layout.is_shared:
        shared = _for_other_hosts(home, exposure, ports, servers)
        home.write(home.path / SHARED_SERVERS_FILE, format_settings(shared.settings()))
    else:
        (home.path / SHARED_SERVERS_FILE).unlink(missing_ok=True)


def announced_ports(layout: Layout) -> set[str]:
    """Return the names of the ports that appear in URLs which other people or hosts hold."""
    names = {"web"} & set(layout.services())
    if "rabbitmq" in servers_to_start(layout):
        names.add("tls" if layout.exposure else "broker")
    return names | {"redis"} if layout.is_shared else names


def _for_other_hosts(home: Home, exposure: Exposure, ports: Ports, servers: Servers) -> Servers:
    secrets = home.secrets()
    redis = URL(f"rediss://:{secrets.redis}@{exposure.host}:{ports.redis}/0")
    if not exposure.certificate:
        redis = redis.with_query(ssl_ca_data=certificate_files(home, exposure)[0].read_text())
    return Servers(
        broker_url=account_url(public_url(home, exposure, ports.tls), HALL, secrets.broker),
        redis_url=str(redis),
        operator_password=servers.operator_password,
        visitor_password=servers.visitor_password,
        database_url="" if servers.database_url.startswith("sqlite") else servers.database_url,
    )
