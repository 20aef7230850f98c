"""Checks of a machine and its hall, each of which says what to do. None changes anything."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Final, Literal, TypeAlias

import msgspec
import redis
from cryptography import x509

from parlour import ErrorCode, ParlourError
from parlour._bots.sandbox.sandbox import APPARMOR_STEP, Sandbox, is_barred_by_apparmor
from parlour._protocol.routes import TABLES
from parlour._text import plural
from parlour_ops.home import DATABASE_FOLDER, Home
from parlour_ops.stack import health
from parlour_ops.stack.announcing import announced_ports
from parlour_ops.stack.backup.last_backup import last_backup
from parlour_ops.stack.compose.compose_state import current_layout, is_in_containers, load_state
from parlour_ops.stack.compose.docker import Compose
from parlour_ops.stack.local import data_folder
from parlour_ops.stack.local.open_files import (
    SPARE_OPEN_FILES,
    raise_open_files,
    too_few_open_files,
)
from parlour_ops.stack.local.process_list import alive_processes
from parlour_ops.stack.local.programs import SERVERS
from parlour_ops.stack.ports import (
    OWN_PORTS_FILE,
    PORT_OPTIONS,
    Ports,
    displaced,
    free_port,
    load_ports,
    numbers,
)
from parlour_ops.stack.probes import (
    PROBE_SECONDS,
    connected_database,
    connected_redis,
    require_broker,
    require_servers,
)
from parlour_ops.stack.servers import external_servers, servers_to_start
from parlour_ops.stack.tls import read_certificate

LOW_DISK_BYTES: Final = 1 << 30
ALARM_DISK_BYTES: Final = 50_000_000
"""Below this, RabbitMQ raises its alarm."""
CERTIFICATE_NOTICE: Final = timedelta(days=30)
OLD_BACKUP: Final = timedelta(days=7)

Verdict: TypeAlias = tuple[Literal["ok", "warning", "fault"], str]


class Finding(msgspec.Struct):
    check: str
    state: Literal["ok", "warning", "fault"]
    detail: str


def diagnose(home: Home) -> Iterator[Finding]:
    for name, check in _CHECKS.items():
        try:
            yield Finding(name, *check(home))
        except ParlourError as error:
            yield Finding(name, "fault", error.message)


def _is_up(home: Home) -> bool:
    return (
        home.operator_url_file.exists() if is_in_containers(home) else bool(alive_processes(home))
    )


def _servers(home: Home) -> Verdict:
    layout = current_layout(home)
    require_servers(external_servers(layout))
    if is_in_containers(home):
        containers = Compose(home).containers()
        return "ok", f"Docker has {plural(len(containers), 'container')} of the hall"
    own = servers_to_start(layout)
    places = (
        f"{name}: {SERVERS[name].require() if name in own else 'elsewhere'}" for name in SERVERS
    )
    return "ok", ", ".join(places)


def _hall(home: Home) -> Verdict:
    found = health.examine(home)
    if found is None:
        return "ok", "it is not running"
    return ("fault", found.problem) if found.problem else ("ok", "every process is ready")


def _ports(home: Home) -> Verdict:
    state, layout = load_state(home), current_layout(home)
    own = state.own_ports if state.is_current else home.load(OWN_PORTS_FILE, Ports)
    used, ports = announced_ports(layout), state.ports if state.is_current else load_ports(home)
    if own is None or ports is None:
        return "ok", "the first start chooses free ones"
    wanted = {name: port for name, port in (numbers(own) | layout.ports).items() if name in used}
    if _is_up(home):
        if lines := displaced(own, ports, layout.ports, used):
            return "warning", " ".join(lines)
    elif taken := [name for name, port in wanted.items() if free_port(port) != port]:
        return "warning", "; ".join(
            f"port {wanted[name]} is taken: free it, or give another --{PORT_OPTIONS[name]}"
            for name in taken
        )
    return "ok", ", ".join(f"{name} {port}" for name, port in wanted.items()) or "none is needed"


def _open_files(home: Home) -> Verdict:
    if is_in_containers(home):
        return "ok", "docker-compose.yml sets the containers' limit"
    used, limit = health.brokers_open_files(home) or (0, raise_open_files())
    if warning := too_few_open_files(limit):
        return "fault" if used > limit - SPARE_OPEN_FILES else "warning", warning
    if used > limit - SPARE_OPEN_FILES:
        return "fault", f"RabbitMQ has all {limit:,} open; raise `ulimit -n`, and restart the hall"
    return "ok", f"the limit is {limit:,}"


def _disk(home: Home) -> Verdict:
    folder = next(path for path in (home.path, *home.path.parents) if path.exists())
    free = shutil.disk_usage(folder).free
    detail = f"{free >> 20:,} MiB are free in {folder}"
    if free >= LOW_DISK_BYTES:
        return "ok", detail
    advice = "play stops below 50 MB, so free some, or delete old games with --keep-days"
    return "fault" if free < ALARM_DISK_BYTES else "warning", f"{detail}; {advice}"


def _alarms(home: Home) -> Verdict:
    if not _is_up(home) and "rabbitmq" in servers_to_start(current_layout(home)):
        return "ok", "RabbitMQ is not running"
    try:
        require_broker(health.current_servers(home).broker_url)
    except ParlourError as error:
        if error.code == ErrorCode.ALARM:
            raise
        return "warning", f"unknown, since {error.message}"
    return "ok", "RabbitMQ has none"


def _data(home: Home) -> Verdict:
    url = external_servers(current_layout(home)).redis_url
    if not url and is_in_containers(home):
        compose = Compose(home)
        if compose.state.project in compose.projects_with_data():
            return "ok", f"it is in the volume {compose.state.project}_redis"
        if compose.state.has_data:
            return "fault", "its volume is gone; use `parlour restore FILE`"
        return "ok", "there is none yet"
    if not url:
        if home.has_lost_secrets():
            home.secrets()
        data_folder.require_whole(home)
        if "redis" not in alive_processes(home):
            return "ok", "none of its files is missing"
    return _redis_settings(url or health.current_servers(home).redis_url)


def _redis_settings(url: str) -> Verdict:
    needed = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    with connected_redis(url, PROBE_SECONDS) as store:
        found = store.info()
        if found.get("aof_last_write_status", "ok") != "ok":
            return "fault", "Redis cannot write to its disk; free some space there"
        if 0 < found.get("maxmemory", 0) <= found["used_memory"]:
            return "fault", "Redis is out of memory; raise its maxmemory, or use --keep-days"
        with suppress(redis.ResponseError):
            if wrong := [key for key in needed if store.config_get(key).get(key) != needed[key]]:
                lines = ", ".join(f"`{name} {needed[name]}`" for name in wrong)
                return "fault", f"Redis can lose moves that were announced; give it {lines}"
            return "ok", "Redis has each move on disk before it is announced"
    lines = ", ".join(f"`{name} {value}`" for name, value in needed.items())
    return "warning", f"Redis does not show its settings; ask whoever runs it for {lines}"


def _database(home: Home) -> Verdict:
    """Check that the database answers. The `hall` check finds out whether it is the right one."""
    url = external_servers(layout := current_layout(home)).database_url
    runs_tables = TABLES in layout.services()
    if not url.startswith("postgres") and (is_in_containers(home) or not runs_tables):
        return "ok", "it is in a container" if runs_tables else "it is elsewhere"
    if not url and not (home.path / DATABASE_FOLDER).exists():
        return "ok", "there is none yet"
    with connected_database(url or home.sqlite_url()) as database:
        if problem := database.check():
            return "fault", f"{problem}, and restore a backup into it"
        return "ok", f"{database.name} answers"


def _sandbox(home: Home) -> Verdict:
    """Without a sandbox there is only a warning, since a hall that takes no hand-ins needs none."""
    if "runner" not in current_layout(home).services():
        return "ok", "no hand-in plays on this machine"
    if not is_in_containers(home):
        try:
            Sandbox.require()
        except ParlourError as error:
            return "warning", f"hand-ins cannot play: {error.message}"
        return "ok", "it starts"
    if is_barred_by_apparmor():
        return "warning", f"hand-ins cannot play, even in a container: {APPARMOR_STEP}"
    return "ok", "AppArmor does not bar the runner's container from making one"


def _certificate(home: Home) -> Verdict:
    exposure = current_layout(home).exposure
    if exposure is None:
        return "ok", "none is needed on loopback"
    certificate = read_certificate(home, exposure)
    renew = "restart the hall with a new one in --tls-cert and --tls-key"
    if not _names_host(certificate, exposure.host):
        return "fault", f"it is not for {exposure.host}; {renew}"
    now, ends = datetime.now(UTC), certificate.not_valid_after_utc
    if now < certificate.not_valid_before_utc:
        return "fault", "it is not valid yet; check this machine's clock"
    if now > ends:
        return "fault", f"it expired on {ends:%Y-%m-%d}; {renew}"
    if now > ends - CERTIFICATE_NOTICE:
        return "warning", f"it expires on {ends:%Y-%m-%d}; {renew}"
    return "ok", f"it is for {exposure.host}, until {ends:%Y-%m-%d}"


def _names_host(certificate: x509.Certificate, host: str) -> bool:
    with suppress(x509.ExtensionNotFound):
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        hosts = {str(name.value).lower() for name in names}
        return host in hosts or f"*.{host.partition('.')[2]}" in hosts
    return False


def _backup(home: Home) -> Verdict:
    advice, last = "run `parlour backup FILE`, and keep the file elsewhere", last_backup(home)
    if last is None:
        has_data = data_folder.has_kept_data(home) or load_state(home).has_data
        if has_data or current_layout(home).servers:
            return "warning", f"none was made from this home; {advice}"
        return "ok", "there is no data yet"
    age = datetime.now(UTC) - last.made
    detail = f"the last is {plural(max(age.days, 0), 'day')} old"
    return ("warning", f"{detail}; {advice}") if age > OLD_BACKUP else ("ok", detail)


_CHECKS: Final[dict[str, Callable[[Home], Verdict]]] = {
    "servers": _servers,
    "hall": _hall,
    "ports": _ports,
    "open files": _open_files,
    "disk": _disk,
    "alarms": _alarms,
    "data": _data,
    "database": _database,
    "sandbox": _sandbox,
    "certificate": _certificate,
    "backup": _backup,
}
