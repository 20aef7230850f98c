"""`parlour up`, `down`, `status` and `logs`."""

import os
from contextlib import suppress
from typing import Final

import click
from yarl import URL

from parlour._remote import with_client
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.operations import GetStatus, StatusFound, Vitals
from parlour_ops import arguments
from parlour_ops.home import Home
from parlour_ops.output import print_json, print_line, print_table
from parlour_ops.signin import signin_link
from parlour_ops.stack import control
from parlour_ops.stack.layout import Layout, read_exposure, read_scale
from parlour_ops.stack.ports import load_ports
from parlour_ops.stack.programs import RABBITMQ, REDIS, install_missing

_PEM: Final = click.Path(exists=True, dir_okay=False, resolve_path=True)


@click.command()
@click.option(
    "--install", is_flag=True, help="First install RabbitMQ and Redis if they are missing."
)
@click.option("--scale", multiple=True, metavar="SERVICE=N", help="Run N replicas of a service.")
@click.option("--listen", metavar="ADDRESS", help="Also take players at this address, with TLS.")
@click.option("--public-host", metavar="NAME", help="The name by which they reach this machine.")
@click.option("--tls-cert", type=_PEM, help="A certificate for it. Default: one of the hall's own.")
@click.option("--tls-key", type=_PEM, help="The key of that certificate.")
@click.option(
    "--keep-days",
    type=click.IntRange(1, 36_500),
    help="Delete finished games after so many days. Default: never.",
)
def up(
    install: bool,
    scale: tuple[str, ...],
    listen: str | None,
    public_host: str | None,
    tls_cert: str | None,
    tls_key: str | None,
    keep_days: int | None,
) -> None:
    """Start a hall on this machine, and return when it is ready."""
    home, exposure = Home.from_environment(), read_exposure(listen, public_host, tls_cert, tls_key)
    layout = Layout(read_scale(scale), exposure, keep_days)
    if install:
        install_missing([RABBITMQ, REDIS])
    before = load_ports(home)
    if not control.is_running(home):
        click.echo("Starting RabbitMQ, Redis and the services…")
    ports = control.start(home, layout)
    if before:
        old, new = (before.tls, ports.tls) if exposure else (before.broker, ports.broker)
        if old != new:
            click.echo(f"Port {old} is taken: the accounts' URLs now need port {new}.")
    address = URL(home.url_for_players(home.operator_url())).with_user(None).with_query(None)
    print_line(f"The hall is open at {address}, with its data in {home.path}")
    print_pages(home)


def print_pages(home: Home) -> None:
    print_line(f"Watch at {home.web_url()}")
    try:
        print_line(f"Play at  {signin_link(home)} (it works once; `parlour web` gives another)")
    except ParlourError as error:  # the hall is open all the same
        print_line(f"There is no sign-in link: {error}")


@click.command()
def down() -> None:
    """Stop the hall. Its data stays."""
    was_running = control.stop(Home.from_environment())
    click.echo("The hall is closed." if was_running else "No hall was running.")


@click.command()
@arguments.json_option
def status(as_json: bool) -> None:
    """Show the hall's processes and replicas, and fail unless all are ready."""
    home = Home.from_environment()
    reports = control.inspect(home)  # none for a hall in containers
    if not reports and not home.operator_url_file.exists():
        raise ParlourError(ErrorCode.NO_HALL, "no hall is running")
    replicas: list[Vitals] = []
    with suppress(ParlourError):
        replicas = with_client(
            home.operator_url(), lambda it: it.request(GetStatus(), StatusFound, timeout=5)
        ).replicas
    if as_json:
        print_json({"processes": reports, "replicas": replicas})
    else:
        _print_status(reports, replicas)
    if unwell := [report.name for report in reports if report.state != "ready"]:
        raise ParlourError(ErrorCode.UNWELL, f"not ready: {', '.join(unwell)}; see `parlour logs`")
    if not replicas:
        raise ParlourError(ErrorCode.UNWELL, "the hall does not answer")


def _print_status(reports: list[control.Report], replicas: list[Vitals]) -> None:
    if reports:
        print_table(
            ["Process", "State", "Pid>", "Restarts>"],
            ([it.name, it.state, it.pid, it.restarts] for it in reports),
        )
        click.echo()
    print_table(
        ["Replica", "Tables>", "Moves/s>", "Backlog>"],
        (
            [it.replica, it.tables, f"{it.moves_per_second:,.0f}", f"{it.backlog * 1000:,.0f} ms"]
            for it in replicas
        ),
    )


@click.command()
@click.argument("names", nargs=-1)
@click.option("-n", "--lines", type=click.IntRange(0), default=20, help="How many of each log.")
@click.option("-f", "--follow", is_flag=True, help="Keep printing as the logs grow.")
def logs(names: tuple[str, ...], lines: int, follow: bool) -> None:
    """Show the logs of the hall's processes, or of those in NAMES."""
    found = {path.stem: path for path in sorted(Home.from_environment().path.glob("logs/*.log"))}
    if not found:
        raise ParlourError(ErrorCode.NO_HALL, "there are no logs: no hall has run here")
    if not found.keys() >= {name.lower() for name in names}:
        raise ParlourError(ErrorCode.UNKNOWN_SERVICE, f"the logs are {', '.join(found)}")
    paths = [str(found[name.lower()]) for name in names or found]
    os.execvp("tail", ["tail", "-n", str(lines), *["-F"] * follow, *paths])
