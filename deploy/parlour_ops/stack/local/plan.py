"""The processes of a local hall: what each runs, and with which settings."""

import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from typing import Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import HALL
from parlour._protocol.routes import TABLES
from parlour_ops.home import Home, broker_url
from parlour_ops.stack.layout import Exposure, Layout, load_layout
from parlour_ops.stack.local.programs import RABBITMQ, REDIS
from parlour_ops.stack.ports import USUAL_PORTS, Ports
from parlour_ops.stack.servers import Servers, servers_to_start
from parlour_ops.stack.tls import certificate_files

NO_BUSY_WAITING: Final = "+sbwt none +sbwtdcpu none +sbwtdio none"
_LAST_METRICS_PORT: Final = 65_000


@dataclass(frozen=True)
class Process:
    name: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    data: Path | None = None
    """The folder of a Redis, which it must have to itself."""


def plan(home: Home, ports: Ports, take_port: Callable[[int], int] = int) -> list[Process]:
    """Write the servers' configuration, and return the processes in the order of their start."""
    layout, port = load_layout(home), max(ports.redis, ports.epmd)
    services, targets = [], []
    for process, name in layout.processes().items():
        port = take_port(port + 1 if port < _LAST_METRICS_PORT else USUAL_PORTS.redis)
        services.append(service(name, home, ports, process, port))
        targets.append({"targets": [f"127.0.0.1:{port}"], "labels": {"service": name}})
    home.write(home.path / "metrics.json", msgspec.json.encode(targets))
    own = servers_to_start(layout)
    redis = [_halls_redis(home, ports.redis, layout)] if "redis" in own else []
    broker = _rabbitmq(home, ports, layout.exposure) if "rabbitmq" in own else []
    return [*redis, *broker, *services]


def health_file(home: Home, name: str) -> Path:
    return home.folder("run") / f"{name}.healthy"


def redis_url(home: Home, port: int) -> str:
    place = f":{home.secrets().redis}@127.0.0.1:{port}/0"
    # A shared Redis has only its TLS port, and its certificate is not for the loopback address.
    is_shared = load_layout(home).is_shared
    return f"rediss://{place}?ssl_cert_reqs=none" if is_shared else f"redis://{place}"


def local_servers(home: Home, ports: Ports) -> Servers:
    """Return the servers as this machine's processes reach them."""
    secrets = home.secrets()
    own = Servers(
        broker_url(HALL, secrets.broker, ports.broker),
        f"http://{HALL}:{secrets.broker}@127.0.0.1:{ports.admin}",
        redis_url(home, ports.redis),
        secrets.operator,
        secrets.visitor,
        home.sqlite_url(),
    )
    return own.with_external(load_layout(home))


def service(name: str, home: Home, ports: Ports, process: str = "", metrics: int = 0) -> Process:
    process, layout, servers = process or name, load_layout(home), local_servers(home, ports)
    environment = servers.settings_for(name)
    environment["PARLOUR_HEALTH_FILE"] = str(health_file(home, process))
    environment["PARLOUR_METRICS_ADDRESS"] = f"127.0.0.1:{metrics}"
    if name == TABLES:
        environment["PARLOUR_KEEP_DAYS"] = str(layout.keep_days or "")
    if name == "web":
        environment["PARLOUR_BROKER_URL"] = servers.visitor_url
        environment |= _web_settings(home, ports, layout.exposure)
    return Process(process, [sys.executable, "-P", "-m", "parlour_ops", "serve", name], environment)


def _web_settings(home: Home, ports: Ports, exposure: Exposure | None) -> dict[str, str]:
    address = exposure.address if exposure else "127.0.0.1"
    certificate, key = certificate_files(home, exposure) if exposure else ("", "")
    return {
        "PARLOUR_WEB_ADDRESS": f"{address}:{ports.web}",
        "PARLOUR_WEB_PROXIES": os.environ.get("PARLOUR_WEB_PROXIES", ""),
        "PARLOUR_TLS_CERT": str(certificate),
        "PARLOUR_TLS_KEY": str(key),
    }


def _configure(home: Home, name: str, *lines: str, suffix: str = "") -> Path:
    shared = files("parlour_ops.stack.local").joinpath(name).read_text()
    path = home.folder("run") / f"{name}{suffix}"
    home.write(path, shared + "".join(f"{line}\n" for line in lines))
    return path


def redis_server(home: Home, folder: Path, password: str, *options: str, copy: str = "") -> Process:
    """Plan a Redis. `copy` is a suffix that keeps its configuration file apart from the hall's."""
    configuration = _configure(home, "redis.conf", f"requirepass {password}", suffix=copy)
    command = [str(REDIS.require()), str(configuration), *options, "--dir", str(folder)]
    return Process("redis", command, data=folder)


def _halls_redis(home: Home, port: int, layout: Layout) -> Process:
    options = ["--bind", "127.0.0.1", "--port", str(port)]
    if layout.is_shared and (exposure := layout.exposure):
        addresses = {exposure.address, "127.0.0.1"} if exposure.address != "0.0.0.0" else {"*"}
        tls = redis_tls_options(port, *certificate_files(home, exposure))
        options = ["--bind", *sorted(addresses), "--port", "0", *tls]
    return redis_server(home, home.folder("redis"), home.secrets().redis, *options)


def redis_tls_options(port: int, certificate: Path, key: Path) -> list[str]:
    pair = "--tls-cert-file", str(certificate), "--tls-key-file", str(key)
    return ["--tls-port", str(port), *pair, "--tls-auth-clients", "no"]


def broker_tls_lines(address: str, port: int, certificate: Path, key: Path) -> list[str]:
    return [
        f"listeners.ssl.1 = {address}:{port}",
        f"ssl_options.certfile = {certificate}",
        f"ssl_options.keyfile = {key}",
        "ssl_options.verify = verify_none",
    ]


def _rabbitmq(home: Home, ports: Ports, exposure: Exposure | None) -> list[Process]:
    server = RABBITMQ.require()
    path = os.pathsep.join([str(server.parent), os.environ.get("PATH", "")])
    epmd = shutil.which("epmd", path=path)
    if epmd is None:
        raise ParlourError(
            ErrorCode.MISSING_PROGRAM, f"cannot find Erlang's epmd, which {server} needs"
        )
    if (unwrapped := server.parent.parent / "lib/rabbitmq/sbin/rabbitmq-server").exists():
        server = unwrapped  # conda-forge's layout
    # One release cannot open another's data. Nothing is lost with it: Redis holds the accounts.
    release = f"{server.resolve()} {server.stat().st_mtime}"
    folder = home.folder(f"rabbitmq-{blake2b(release.encode(), digest_size=4).hexdigest()}")
    lines = [
        f"listeners.tcp.1 = 127.0.0.1:{ports.broker}",
        "management.tcp.ip = 127.0.0.1",
        f"management.tcp.port = {ports.admin}",
    ]
    if exposure:
        lines += broker_tls_lines(exposure.address, ports.tls, *certificate_files(home, exposure))
    configuration = _configure(home, "rabbitmq.conf", *lines)
    home.write(folder / "enabled_plugins", "[rabbitmq_management].\n")
    erlang = {"ERL_EPMD_ADDRESS": "127.0.0.1", "ERL_EPMD_PORT": str(ports.epmd)}
    environment = erlang | {
        "PATH": path,
        "HOME": str(folder),
        "RUNNING_UNDER_SYSTEMD": "true",  # the script then becomes the server, and keeps its pid
        "RABBITMQ_NODENAME": "parlour@localhost",
        "RABBITMQ_DIST_PORT": str(ports.distribution),
        "RABBITMQ_DEFAULT_USER": HALL,
        "RABBITMQ_DEFAULT_PASS": home.secrets().broker,
        "RABBITMQ_CONFIG_FILE": str(configuration),
        "RABBITMQ_CONF_ENV_FILE": str(folder / "none.conf"),
        "RABBITMQ_ADVANCED_CONFIG_FILE": str(folder / "none.config"),
        "RABBITMQ_MNESIA_BASE": str(folder / "data"),
        "RABBITMQ_LOG_BASE": str(folder / "log"),
        "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "enabled_plugins"),
        "RABBITMQ_PID_FILE": str(folder / "pid"),
        "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": (
            f"{NO_BUSY_WAITING} -start_epmd false -kernel inet_dist_use_interface {{127,0,0,1}}"
        ),
    }
    return [Process("epmd", [epmd], erlang), Process("rabbitmq", [str(server)], environment)]
