"""Starting, inspecting and stopping a local hall."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Final, Literal, TypeAlias

import msgspec
from filelock import BaseFileLock, FileLock

from parlour import ErrorCode, ParlourError
from parlour._protocol.routes import TABLES
from parlour._service.metrics import is_healthy
from parlour_ops import hall
from parlour_ops.erasing import erase_from_broker
from parlour_ops.home import Home
from parlour_ops.stack.announcing import announce, announced_ports
from parlour_ops.stack.layout import LAYOUT_FILE, Layout, load_layout, save_layout
from parlour_ops.stack.local import data_folder
from parlour_ops.stack.local.interruptions import uninterrupted
from parlour_ops.stack.local.launching import LogWatch, log_file
from parlour_ops.stack.local.open_files import raise_open_files, too_few_open_files
from parlour_ops.stack.local.plan import health_file, local_servers
from parlour_ops.stack.local.process_list import (
    HALL_PROCESSES,
    SUPERVISOR,
    alive_processes,
    end_processes,
    read_processes,
)
from parlour_ops.stack.local.programs import SERVERS
from parlour_ops.stack.local.standalone_redis import end_standalone_redis
from parlour_ops.stack.ports import (
    OWN_PORTS_FILE,
    PORTS_IN_USE_FILE,
    USUAL_PORTS,
    Ports,
    Reservation,
    choose_ports,
    displaced,
    is_listening,
    load_ports,
    require_own_address,
    to_remember,
)
from parlour_ops.stack.probes import require_broker, require_servers
from parlour_ops.stack.servers import external_servers, servers_to_start
from parlour_ops.stack.tls import certificate_files

START_SECONDS: Final = 150.0
ALARM_CHECK_SECONDS: Final = 5.0
MAX_FAILED_STARTS: Final = 3

Say: TypeAlias = Callable[[str], None]


class Report(msgspec.Struct):
    name: str
    state: Literal["ready", "starting", "dead"]
    pid: int
    restarts: int


def is_running(home: Home) -> bool:
    return SUPERVISOR in alive_processes(home)


def inspect(home: Home) -> list[Report]:
    ports = load_ports(home) or USUAL_PORTS
    servers = {"redis": ports.redis, "rabbitmq": ports.broker}

    def is_ready(name: str) -> bool:
        if name in servers:
            return is_listening(servers[name])
        return name in (SUPERVISOR, "epmd") or is_healthy(health_file(home, name))

    reports = []
    for member in read_processes(home):
        report = Report(member.name, "dead", member.pid, member.restarts)
        if member.is_alive:
            report.state = "ready" if is_ready(member.name) else "starting"
        reports.append(report)
    return reports


def start(home: Home, layout: Layout, say: Say) -> None:
    """Start the hall unless it runs, and wait until it is ready. A failure changes no option."""
    with one_at_a_time(home):
        former = load_layout(home)
        if is_running(home):
            if layout != former:
                raise ParlourError(
                    ErrorCode.HALL_RUNNING, "the hall runs with other settings; stop it first"
                )
            _wait_until_ready(home, None, LogWatch(home))
            return
        _require_machine(home, layout, say)
        stop(home)  # whatever a supervisor that was killed has left
        _repair(home, layout, say)
        try:
            save_layout(home, layout)
            _start(home, layout, say)
        except BaseException:
            stop(home)
            save_layout(home, former)
            raise
        if "redis" in servers_to_start(layout):
            data_folder.note_data(home)


def stop(home: Home) -> bool:
    """Stop the hall, and return whether anything was running."""
    if not (home.path / "run").exists():
        return False
    with one_at_a_time(home), uninterrupted("stopping the hall"):
        was_running = bool(alive_processes(home))
        end_standalone_redis(home)
        end_processes([member for member in read_processes(home) if member.name == SUPERVISOR])
        members = read_processes(home)
        end_processes([member for member in members if member.name not in (*SERVERS, "epmd")])
        end_processes([member for member in members if member.name != "epmd"])
        end_processes(members)
        if home.has(HALL_PROCESSES):
            home.withdraw()
        home.forget(HALL_PROCESSES)
        home.forget(PORTS_IN_USE_FILE)
        erase_from_broker(home)
        return was_running


def one_at_a_time(home: Home) -> BaseFileLock:
    """Return the lock for starting or stopping processes. Its holder may take it again."""
    return FileLock(home.folder("run") / "control.lock", is_singleton=True)


def _require_machine(home: Home, layout: Layout, say: Say) -> None:
    for name in sorted(servers_to_start(layout)):
        SERVERS[name].require()
    if layout.exposure:
        require_own_address(layout.exposure.address)
        certificate_files(home, layout.exposure)
    require_servers(external_servers(layout))
    if warning := too_few_open_files(raise_open_files()):
        say(warning)


def _repair(home: Home, layout: Layout, say: Say) -> None:
    if "redis" in servers_to_start(layout):
        if data_folder.rebuild_manifest(home):
            say("Redis's list of its files was lost, and has been rebuilt.")
        data_folder.require_whole(home)
        with data_folder.locked(home.folder("redis")):
            pass
    if home.has_lost_secrets():
        home.renew_secrets()
        say("secrets.json was lost, so the hall has new passwords. The accounts keep theirs.")
    if home.has(LAYOUT_FILE) and not home.load(LAYOUT_FILE, Layout):
        say("The options of the last start were lost; give again any that the hall needs.")
    if home.has(OWN_PORTS_FILE) and not home.load(OWN_PORTS_FILE, Ports):
        say("The hall's ports were lost; if accounts' URLs name another, give it with --port.")
    home.secrets()


def _start(home: Home, layout: Layout, say: Say) -> None:
    own, logs = home.load(OWN_PORTS_FILE, Ports), LogWatch(home)
    with Reservation() as reservation, log_file(home, SUPERVISOR).open("ab") as output:
        ports = choose_ports(own, layout.ports, reservation)
        own = own or to_remember(ports, layout.ports)
        home.save(OWN_PORTS_FILE, own)
        home.save(PORTS_IN_USE_FILE, ports)
        for line in displaced(own, ports, layout.ports, announced_ports(layout)):
            say(line)
        supervisor = subprocess.Popen(
            [sys.executable, "-P", "-m", "parlour_ops.stack.local.supervisor"],
            env={**os.environ, "PARLOUR_HOME": str(home.path)},
            cwd=home.path,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=reservation.descriptors,
            start_new_session=True,
        )
    try:
        _wait_until_ready(home, supervisor, logs)
    except BaseException:
        supervisor.terminate()
        supervisor.wait()
        raise


def _wait_until_ready(
    home: Home, supervisor: subprocess.Popen[bytes] | None, logs: LogWatch
) -> None:
    layout, ports = load_layout(home), load_ports(home) or USUAL_PORTS
    expected, servers = {*layout.processes(), *servers_to_start(layout)}, local_servers(home, ports)
    deadline = time.monotonic() + START_SECONDS
    next_check = time.monotonic() + ALARM_CHECK_SECONDS
    while True:
        reports = inspect(home)
        waiting = expected - {report.name for report in reports if report.state == "ready"}
        if not waiting:
            announce(home, layout, ports, servers)
            if hall.is_answering(home):
                return hall.require_database(home) if TABLES in layout.services() else None
        if supervisor is not None:
            if supervisor.poll() is not None:
                raise logs.failure(SUPERVISOR)
            for report in reports:
                if report.restarts >= MAX_FAILED_STARTS:
                    raise logs.failure(report.name)
        if "rabbitmq" not in waiting and time.monotonic() > next_check:
            _require_no_alarm(servers.broker_url)
            next_check = time.monotonic() + ALARM_CHECK_SECONDS
        if time.monotonic() > deadline:
            require_servers(servers)
            raise logs.failure(min(waiting, default="tables"))
        time.sleep(0.2)


def _require_no_alarm(url: str) -> None:
    try:
        require_broker(url)
    except ParlourError as error:
        if error.code == ErrorCode.ALARM:
            raise
