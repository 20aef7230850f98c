"""How a running hall is doing, and why if it is not well."""

from contextlib import suppress

import msgspec
import psutil

from parlour import ErrorCode, ParlourError
from parlour.messages.operations import GetStatus, StatusFound, Vitals
from parlour_ops import hall
from parlour_ops.home import Home
from parlour_ops.stack.compose import containers
from parlour_ops.stack.compose.compose_files import published_servers
from parlour_ops.stack.compose.compose_state import load_state
from parlour_ops.stack.compose.docker import Compose
from parlour_ops.stack.local import control, data_folder
from parlour_ops.stack.local.control import Report
from parlour_ops.stack.local.open_files import SPARE_OPEN_FILES
from parlour_ops.stack.local.plan import local_servers
from parlour_ops.stack.local.process_list import SUPERVISOR, read_processes
from parlour_ops.stack.ports import USUAL_PORTS, load_ports
from parlour_ops.stack.probes import require_servers
from parlour_ops.stack.servers import Servers


class Health(msgspec.Struct):
    processes: list[Report]
    replicas: list[Vitals]
    problem: str | None = None


def examine(home: Home) -> Health | None:
    """Return the hall's health, or None if no hall is running."""
    reports = control.inspect(home)
    if load_state(home).is_current:
        with suppress(ParlourError):  # a user who may not run Docker still sees the replicas
            reports = containers.inspect(Compose(home))
    if not reports and not home.operator_url_file.exists():
        return None
    health = Health(reports, [])
    try:
        status = hall.ask(home.operator_url(), GetStatus(), StatusFound, timeout=5)
        health.replicas = status.replicas
    except ParlourError as error:
        if error.code == ErrorCode.ALARM:
            health.problem = error.message
            return health
    unwell = [report.name for report in reports if report.state != "ready"]
    if unwell or not health.replicas:
        symptom = f"not ready: {', '.join(unwell)}" if unwell else "the hall does not answer"
        health.problem = f"{symptom}; {_cause(home, reports) or 'see `parlour logs`'}"
    elif troubled := next((replica for replica in health.replicas if replica.problem), None):
        health.problem = f"{troubled.replica}: {troubled.problem}"
    return health


def current_servers(home: Home) -> Servers:
    state = load_state(home)
    if state.is_current:
        return published_servers(home, state)
    return local_servers(home, load_ports(home) or USUAL_PORTS)


def brokers_open_files(home: Home) -> tuple[int, int] | None:
    """Return how many files a local broker has open, and its limit. This works only on Linux."""
    for member in read_processes(home):
        if member.name == "rabbitmq" and member.is_alive:
            with suppress(psutil.Error, AttributeError):
                process = psutil.Process(member.pid)
                return process.num_fds(), process.rlimit(psutil.RLIMIT_NOFILE)[0]
    return None


def _cause(home: Home, reports: list[Report]) -> str | None:
    dead = {report.name for report in reports if report.state == "dead"}
    if SUPERVISOR in dead:
        return "with no supervisor nothing is restarted, so run `parlour up`"
    if (files := brokers_open_files(home)) and files[0] > files[1] - SPARE_OPEN_FILES:
        return f"RabbitMQ is at its limit of {files[1]:,} open files; see `parlour doctor`"
    try:
        if "redis" in dead:
            data_folder.require_whole(home)
        require_servers(current_servers(home))
    except ParlourError as error:
        return error.message
    return None
