"""`parlour up`, `down`, `status` and `logs`."""

import os
import sys
from typing import Any

import click

from parlour import ErrorCode, ParlourError
from parlour.messages.operations import Vitals
from parlour_ops import arguments
from parlour_ops.home import Home
from parlour_ops.stack.compose import containers
from parlour_ops.stack.compose.compose_state import is_in_containers
from parlour_ops.stack.compose.docker import Compose
from parlour_ops.stack.health import examine
from parlour_ops.stack.layout import load_layout
from parlour_ops.stack.local import control
from parlour_ops.stack.local.programs import SERVERS, install_missing
from parlour_ops.stack.servers import servers_to_start
from parlour_ops.start_options import print_opening, read_options, start_options
from parlour_ops.terminal.output import print_json, print_line, print_table


@click.command()
@click.option(
    "--install", is_flag=True, help="First install RabbitMQ and Redis if they are missing."
)
@start_options()
def up(install: bool, **options: Any) -> None:
    """Start a hall on this machine, and return when it is ready. Options are remembered."""
    home = Home.from_environment()
    layout = read_options(load_layout(home), options)
    own = servers_to_start(layout)
    containers.give_way(home)
    if install:
        install_missing([SERVERS[name] for name in sorted(own)])
    if not control.is_running(home):
        click.echo("Starting the hall…")
    control.start(home, layout, print_line)
    print_opening(home, layout, str(home.path) if "redis" in own else "Redis")


@click.command()
def down() -> None:
    """Stop the hall. Its data stays."""
    home = Home.from_environment()
    was_running = control.stop(home)
    if is_in_containers(home):
        compose = Compose(home)
        was_running |= containers.is_running(compose)
        containers.stop(compose)
    click.echo("The hall is closed." if was_running else "No hall was running.")


@click.command()
@arguments.json_option
def status(as_json: bool) -> None:
    """Show the hall's processes and replicas, and fail unless all are ready."""
    health = examine(Home.from_environment())
    if health is None:
        raise ParlourError(ErrorCode.NO_HALL, "no hall is running")
    if as_json:
        print_json(health)
    else:
        if health.processes:
            headings = ["Process", "State", "Pid>", "Restarts>"]
            print_table(headings, map(_process_row, health.processes))
            click.echo()
        headings = ["Replica", "Tables>", "Moves/s>", "Backlog>", "Heaviest accounts"]
        print_table(headings, map(_replica_row, health.replicas))
    if health.problem:
        raise ParlourError(ErrorCode.UNWELL, health.problem)


def _process_row(report: control.Report) -> list[object]:
    pid, restarts = (report.pid, report.restarts) if report.pid else ("", "")
    return [report.name, report.state, pid, restarts]


def _replica_row(vitals: Vitals) -> list[object]:
    heaviest = (f"{name} {share:.0%}" for name, share in vitals.heaviest.items() if share >= 0.01)
    rate, backlog = f"{vitals.moves_per_second:,.0f}", f"{vitals.backlog * 1000:,.0f} ms"
    return [vitals.replica, vitals.tables, rate, backlog, ", ".join(heaviest)]


@click.command()
@click.argument("names", nargs=-1)
@click.option("-n", "--lines", type=click.IntRange(0), default=20, help="How many of each log.")
@click.option("-f", "--follow", is_flag=True, help="Keep printing as the logs grow.")
def logs(names: tuple[str, ...], lines: int, follow: bool) -> None:
    """Show the logs of the hall's processes, or of those in NAMES."""
    home = Home.from_environment()
    if is_in_containers(home):
        words = ["--tail", str(lines), *(["--follow"] if follow else []), *map(str.lower, names)]
        sys.exit(Compose(home).call("logs", *words))
    found = {path.stem: path for path in sorted(home.path.glob("logs/*.log"))}
    if not found:
        raise ParlourError(ErrorCode.NO_HALL, "there are no logs: no hall has run here")
    if not found.keys() >= {name.lower() for name in names}:
        raise ParlourError(ErrorCode.UNKNOWN_SERVICE, f"the logs are {', '.join(found)}")
    paths = [str(found[name.lower()]) for name in names or found]
    os.execvp("tail", ["tail", "-n", str(lines), *(["-F"] if follow else []), *paths])
