"""The processes of a local hall: what each runs, and with which settings."""

import os
import shutil
import sys
from dataclasses import dataclass, field
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from typing import Final

import msgspec

from parlour._protocol import HALL, TABLES
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.home import Home, broker_url
from parlour_ops.stack.layout import Exposure, Layout, load_layout
from parlour_ops.stack.ports import Ports, free_port
from parlour_ops.stack.programs import RABBITMQ, REDIS
from parlour_ops.stack.tls import certificate_files

STORELESS: Final = ("bots", "web")
"""Services that are not given Redis's password, since they do not need it."""
NO_BUSY_WAITING: Final = "+sbwt none +sbwtdcpu none +sbwtdio none"


@dataclass(frozen=True)
class Process:
    name: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)


def plan(home: Home, ports: Ports) -> list[Process]:
    """In the order in which they start. Writes the servers' configuration."""
    layout, taken = load_layout(home), list(msgspec.structs.astuple(ports))
    services, targets = [], []
    for process, name in layout.processes().items():
        taken.append(port := free_port(ports.redis + 1, taken))
        services.append(service(name, home, ports, process, port))
        targets.append({"targets": [f"127.0.0.1:{port}"], "labels": {"service": name}})
    home.write(home.path / "metrics.json", msgspec.json.encode(targets))
    redis = redis_server(home, ports.redis, home.folder("redis"))
    return [redis, *_rabbitmq(home, ports, layout.exposure), *services]


def health_file(home: Home, name: str) -> Path:
    return home.folder("run") / f"{name}.healthy"


def redis_url(home: Home, port: int) -> str:
    return f"redis://:{home.secrets().redis}@127.0.0.1:{port}/0"


def service(name: str, home: Home, ports: Ports, process: str = "", metrics: int = 0) -> Process:
    process = process or name
    environment = {
        "PARLOUR_BROKER_URL": broker_url(HALL, home.secrets().broker, ports.broker),
        "PARLOUR_HEALTH_FILE": str(health_file(home, process)),
        "PARLOUR_METRICS_ADDRESS": f"127.0.0.1:{metrics}",
    }
    if name not in STORELESS:
        environment["PARLOUR_REDIS_URL"] = redis_url(home, ports.redis)
    if name == TABLES:
        environment |= _tables_settings(home, ports, load_layout(home))
    if name == "web":
        environment |= _web_settings(home, ports, load_layout(home).exposure)
    return Process(process, [sys.executable, "-P", "-m", "parlour_ops", "serve", name], environment)


def _tables_settings(home: Home, ports: Ports, layout: Layout) -> dict[str, str]:
    secrets = home.secrets()
    return {
        "PARLOUR_ADMIN_URL": f"http://{HALL}:{secrets.broker}@127.0.0.1:{ports.admin}",
        "PARLOUR_OPERATOR_PASSWORD": secrets.operator,
        "PARLOUR_VISITOR_PASSWORD": secrets.visitor,
        "PARLOUR_KEEP_DAYS": str(layout.keep_days or ""),
    }


def _web_settings(home: Home, ports: Ports, exposure: Exposure | None) -> dict[str, str]:
    password = home.secrets().visitor
    settings = {
        "PARLOUR_BROKER_URL": broker_url("parlour.visitor", password, ports.broker),
        "PARLOUR_WEB_ADDRESS": f"{exposure.address if exposure else '127.0.0.1'}:{ports.web}",
    }
    if exposure:
        certificate, key = certificate_files(home, exposure)
        settings |= {"PARLOUR_TLS_CERT": str(certificate), "PARLOUR_TLS_KEY": str(key)}
    return settings


def _configure(home: Home, name: str, *lines: str) -> Path:
    shared = files("parlour_ops.stack").joinpath(name).read_text()
    path = home.folder("run") / name
    home.write(path, shared + "".join(f"{line}\n" for line in lines))
    return path


def redis_server(home: Home, port: int, folder: Path) -> Process:
    configuration = _configure(home, "redis.conf", f"requirepass {home.secrets().redis}")
    where = "--bind", "127.0.0.1", "--port", str(port), "--dir", str(folder)
    return Process("redis", [str(REDIS.require()), str(configuration), *where])


def _tls_listener(home: Home, port: int, exposure: Exposure | None) -> list[str]:
    if exposure is None:
        return []
    certificate, key = certificate_files(home, exposure)
    return [
        f"listeners.ssl.1 = {exposure.address}:{port}",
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
    configuration = _configure(
        home,
        "rabbitmq.conf",
        f"listeners.tcp.1 = 127.0.0.1:{ports.broker}",
        "management.tcp.ip = 127.0.0.1",
        f"management.tcp.port = {ports.admin}",
        *_tls_listener(home, ports.tls, exposure),
    )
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
