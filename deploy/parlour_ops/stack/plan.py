"""The processes of a local hall: what each runs, and with which settings."""

import os
import shutil
import sys
from dataclasses import dataclass, field
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from typing import Final

from parlour._hall.routes import TABLES
from parlour._names import HALL
from parlour.errors import ParlourError
from parlour_ops.home import Home, broker_url
from parlour_ops.stack.ports import Ports
from parlour_ops.stack.programs import RABBITMQ, REDIS
from parlour_ops.stack.services import service_names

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
    services = [service(name, home, ports) for name in service_names()]
    return [_redis(home, ports), *_rabbitmq(home, ports), *services]


def health_file(home: Home, name: str) -> Path:
    return home.folder("run") / f"{name}.healthy"


def service(name: str, home: Home, ports: Ports) -> Process:
    secrets = home.secrets()
    environment = {
        "PARLOUR_BROKER_URL": broker_url(HALL, secrets.broker, ports.broker),
        "PARLOUR_HEALTH_FILE": str(health_file(home, name)),
    }
    if name not in STORELESS:
        environment["PARLOUR_REDIS_URL"] = f"redis://:{secrets.redis}@127.0.0.1:{ports.redis}/0"
    if name == TABLES:
        environment["PARLOUR_ADMIN_URL"] = f"http://{HALL}:{secrets.broker}@127.0.0.1:{ports.admin}"
        environment["PARLOUR_OPERATOR_PASSWORD"] = secrets.operator
        environment["PARLOUR_VISITOR_PASSWORD"] = secrets.visitor
    if name == "web":
        visitor = broker_url("parlour.visitor", secrets.visitor, ports.broker)
        environment["PARLOUR_BROKER_URL"] = visitor
        environment["PARLOUR_VISITOR_PASSWORD"] = secrets.visitor
        environment["PARLOUR_WEB_ADDRESS"] = f"127.0.0.1:{ports.web}"
    return Process(name, [sys.executable, "-P", "-m", "parlour_ops", "serve", name], environment)


def _configure(home: Home, name: str, *lines: str) -> Path:
    shared = files("parlour_ops.stack").joinpath(name).read_text()
    path = home.folder("run") / name
    home.write(path, shared + "".join(f"{line}\n" for line in lines))
    return path


def _redis(home: Home, ports: Ports) -> Process:
    lines = "bind 127.0.0.1", f"port {ports.redis}", f"requirepass {home.secrets().redis}"
    configuration = _configure(home, "redis.conf", *lines)
    folder = home.folder("redis")
    return Process("redis", [str(REDIS.require()), str(configuration), "--dir", str(folder)])


def _rabbitmq(home: Home, ports: Ports) -> list[Process]:
    server = RABBITMQ.require()
    path = os.pathsep.join([str(server.parent), os.environ.get("PATH", "")])
    epmd = shutil.which("epmd", path=path)
    if epmd is None:
        raise ParlourError("missing-program", f"cannot find Erlang's epmd, which {server} needs")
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
