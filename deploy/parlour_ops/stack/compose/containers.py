"""Starting, inspecting and stopping a hall in containers."""

import time
from typing import Final

from parlour import ErrorCode, ParlourError
from parlour._protocol.routes import TABLES
from parlour_ops import hall
from parlour_ops.home import Home
from parlour_ops.stack.announcing import announce, announced_ports
from parlour_ops.stack.compose.compose_files import POSTGRES, left_out, published_servers
from parlour_ops.stack.compose.compose_state import load_state
from parlour_ops.stack.compose.docker import Compose, Container
from parlour_ops.stack.layout import Layout
from parlour_ops.stack.local.control import START_SECONDS, Report, Say
from parlour_ops.stack.local.data_folder import RESTORE_ADVICE
from parlour_ops.stack.local.launching import is_damage
from parlour_ops.stack.local.process_list import alive_processes
from parlour_ops.stack.ports import (
    USUAL_PORTS,
    Reservation,
    choose_ports,
    displaced,
    is_listening,
    require_own_address,
    to_remember,
)
from parlour_ops.stack.probes import require_servers
from parlour_ops.stack.servers import external_servers, servers_to_start

LOAD_SECONDS: Final = 600.0
_NO_MANIFEST: Final = "its manifest is lost"
"""What Redis's container says, in docker-compose.yml."""


def start(compose: Compose, layout: Layout, say: Say) -> None:
    """Build the image, bring the containers in line with `layout`, and wait until all is ready."""
    home, state = compose.home, compose.state
    if alive_processes(home):
        raise ParlourError(
            ErrorCode.HALL_RUNNING, "a local hall is running; stop it with `parlour down`"
        )
    if layout.exposure:
        require_own_address(layout.exposure.address)
    require_servers(external_servers(layout))
    needs_volume = state.has_data and "redis" in servers_to_start(layout)
    if needs_volume and state.project not in compose.projects_with_data():
        raise ParlourError(
            ErrorCode.BAD_STORE,
            f"the volume {state.project}_redis with the hall's data is gone; "
            "use `parlour restore FILE`, or for an empty hall `parlour compose down --volumes`",
        )
    if compose.call("build", TABLES):  # every service has this one's image
        raise ParlourError(ErrorCode.NO_COMPOSE, "`docker compose build` failed")
    if layout.ports != state.layout.ports or layout.exposure != state.layout.exposure:
        stop(compose)  # or its own containers would seem to have taken the ports
    with Reservation() as reservation:
        if not (state.ports and is_running(compose)):
            state.ports = choose_ports(state.own_ports, layout.ports, reservation)
        state.own_ports = state.own_ports or to_remember(state.ports, layout.ports)
        for line in displaced(state.own_ports, state.ports, layout.ports, announced_ports(layout)):
            say(line)
        state.layout, state.is_current = layout, True
        compose.write_files()
        state.save(home)
        compose.link_environment()
        if unwanted := left_out(state):
            compose.run("rm", "--stop", "--force", *unwanted)
        resume(compose)


def resume(compose: Compose) -> None:
    """Start the containers as they were last laid out."""
    home, state = compose.home, compose.state
    _start_redis(compose)
    compose.run("up", "--detach", "--wait")
    servers = published_servers(home, state)
    announce(home, state.layout, state.ports or USUAL_PORTS, servers)
    deadline = time.monotonic() + START_SECONDS
    while not hall.is_answering(home):
        if time.monotonic() > deadline:
            require_servers(servers)
            raise ParlourError(ErrorCode.UNWELL, "the hall does not answer; see `parlour logs`")
        time.sleep(0.2)
    if TABLES in state.layout.services():
        hall.require_database(home)


def start_stores(compose: Compose) -> None:
    _start_redis(compose)
    if POSTGRES not in left_out(compose.state):
        compose.run("up", "--detach", "--wait", "--no-recreate", POSTGRES)


def _start_redis(compose: Compose) -> None:
    """Start Redis alone, so that damaged data is reported at once and not after a long wait."""
    if "redis" not in servers_to_start(compose.state.layout):
        return
    compose.run("up", "--detach", "--no-recreate", "redis")
    deadline = time.monotonic() + LOAD_SECONDS
    while not any(
        container.service == "redis" and container.health == "healthy"
        for container in compose.containers()
    ):
        log = compose.run("logs", "--tail", "40", "redis")
        if is_damage(log) or _NO_MANIFEST in log:
            compose.run("rm", "--stop", "--force", "redis")
            raise ParlourError(
                ErrorCode.BAD_STORE,
                f"the hall's data in the volume {compose.state.project}_redis is damaged "
                f"or not whole; {RESTORE_ADVICE}",
            )
        if time.monotonic() > deadline:
            raise ParlourError(ErrorCode.NO_STORE, "Redis is not ready; see `parlour logs redis`")
        time.sleep(0.5)
    compose.state.has_data = True
    compose.state.save(compose.home)


def stop(compose: Compose, *, remove_volumes: bool = False) -> None:
    compose.run("down", *(["--volumes"] if remove_volumes else []))
    if remove_volumes:
        compose.state.has_data = False
        compose.state.save(compose.home)
    if not alive_processes(compose.home):
        compose.home.withdraw()


def is_running(compose: Compose) -> bool:
    return any(container.state == "running" for container in compose.containers())


def inspect(compose: Compose) -> list[Report]:
    """Report on each container, with no pid or count of restarts. A missing one counts as dead."""
    found, layout = compose.containers(), compose.state.layout
    wanted = {*layout.services(), *servers_to_start(layout), POSTGRES} - {*left_out(compose.state)}
    missing = wanted - {container.service for container in found}
    reports = [_report(container, compose.state.project) for container in found]
    return reports + [Report(name, "dead", 0, 0) for name in sorted(missing)] if found else []


def give_way(home: Home) -> None:
    """Prepare for a local hall to start in this home, or refuse if the containers are running."""
    state = load_state(home)
    if not state.is_current:
        return
    if state.ports and home.operator_url_file.exists() and is_listening(state.ports.broker):
        raise ParlourError(
            ErrorCode.HALL_RUNNING, "the hall runs in containers; stop it with `parlour down`"
        )
    state.is_current = False
    state.save(home)


def _report(container: Container, project: str) -> Report:
    name = container.name.removeprefix(f"{project}-")
    if container.state != "running":
        return Report(name, "dead", 0, 0)
    return Report(name, "ready" if container.health in ("healthy", "") else "starting", 0, 0)
