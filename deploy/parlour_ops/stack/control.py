"""Starting, inspecting and stopping a local hall."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import Final, Literal

import msgspec
from filelock import FileLock

from parlour._protocol import OPERATOR
from parlour._service import is_healthy
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops import hall
from parlour_ops.home import Home, broker_url
from parlour_ops.stack.layout import Exposure, Layout, load_layout, save_layout
from parlour_ops.stack.plan import health_file
from parlour_ops.stack.ports import (
    USUAL_PORTS,
    Ports,
    is_listening,
    load_ports,
    require_own_address,
)
from parlour_ops.stack.process_list import SUPERVISOR, ProcessEntry, read_processes
from parlour_ops.stack.programs import RABBITMQ, REDIS
from parlour_ops.stack.tls import certificate_files, public_url

START_SECONDS: Final = 150.0
STOP_SECONDS: Final = 20.0
MAX_FAILED_STARTS: Final = 3


class Report(msgspec.Struct):
    name: str
    state: Literal["ready", "starting", "dead"]
    pid: int
    restarts: int


def is_running(home: Home) -> bool:
    return any(member.name == SUPERVISOR and member.is_alive for member in read_processes(home))


def inspect(home: Home) -> list[Report]:
    ports = load_ports(home) or USUAL_PORTS
    servers = {"redis": ports.redis, "rabbitmq": ports.broker}

    def is_ready(name: str) -> bool:
        if name in servers:
            return is_listening(servers[name])
        return name in (SUPERVISOR, "epmd") or is_healthy(health_file(home, name))

    return [
        Report(
            it.name,
            "dead" if not it.is_alive else "ready" if is_ready(it.name) else "starting",
            it.pid,
            it.restarts,
        )
        for it in read_processes(home)
    ]


def start(home: Home, layout: Layout) -> Ports:
    """Start the hall unless it runs, and wait until it is ready."""
    with _one_at_a_time(home):
        if is_running(home):
            if layout not in (Layout(), load_layout(home)):
                raise ParlourError(
                    ErrorCode.HALL_RUNNING, "the hall runs with other settings; stop it first"
                )
            return _wait_until_ready(home, None)
        RABBITMQ.require()
        REDIS.require()
        if layout.exposure:
            require_own_address(layout.exposure.address)
            certificate_files(home, layout.exposure)
        _stop(home)  # whatever a supervisor that was killed has left
        save_layout(home, layout)
        with (home.folder("logs") / f"{SUPERVISOR}.log").open("ab") as output:
            supervisor = subprocess.Popen(
                [sys.executable, "-P", "-m", "parlour_ops.stack.supervisor"],
                env={**os.environ, "PARLOUR_HOME": str(home.path)},
                cwd=home.path,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            return _wait_until_ready(home, supervisor)
        except BaseException:
            supervisor.terminate()
            supervisor.wait()
            _stop(home)
            raise


def stop(home: Home) -> bool:
    """Returns whether anything was running."""
    if not read_processes(home):
        return False
    with _one_at_a_time(home):
        return _stop(home)


def _one_at_a_time(home: Home) -> FileLock:
    return FileLock(home.folder("run") / "control.lock")


def _wait_until_ready(home: Home, supervisor: subprocess.Popen[bytes] | None) -> Ports:
    deadline, layout = time.monotonic() + START_SECONDS, load_layout(home)
    expected = {*layout.processes(), "redis", "rabbitmq"}
    while True:
        reports = inspect(home)
        waiting = expected - {report.name for report in reports if report.state == "ready"}
        if not waiting and (ports := load_ports(home)):
            _announce(home, ports, layout.exposure)
            if hall.is_answering(home):
                return ports
        failing = []
        if supervisor is not None:
            failing = [report.name for report in reports if report.restarts >= MAX_FAILED_STARTS]
            failing += [SUPERVISOR] * (supervisor.poll() is not None)
        if failing or time.monotonic() > deadline:
            names = " ".join(failing or sorted(waiting))
            raise ParlourError(
                ErrorCode.UNWELL, f"the hall did not start; see `parlour logs {names}`"
            )
        time.sleep(0.2)


def _announce(home: Home, ports: Ports, exposure: Exposure | None) -> None:
    url = broker_url(OPERATOR, home.secrets().operator, ports.broker)
    if exposure is None:
        home.announce(url, f"http://127.0.0.1:{ports.web}/")
    else:
        pages = f"https://{exposure.host}:{ports.web}/"
        home.announce(url, pages, public_url(home, exposure, ports.tls))


def _stop(home: Home) -> bool:
    was_running = any(member.is_alive for member in read_processes(home))
    _end([member for member in read_processes(home) if member.name == SUPERVISOR])
    members = read_processes(home)
    _end([member for member in members if member.name not in ("redis", "rabbitmq", "epmd")])
    _end([member for member in members if member.name != "epmd"])
    _end(members)
    if members:
        home.withdraw()
    (home.path / "run/roll.json").unlink(missing_ok=True)
    return was_running


def _end(members: Sequence[ProcessEntry]) -> None:
    for number in (signal.SIGTERM, signal.SIGKILL):
        for member in members:
            member.signal(number)
        deadline = time.monotonic() + STOP_SECONDS
        while any(member.is_alive for member in members) and time.monotonic() < deadline:
            time.sleep(0.05)
