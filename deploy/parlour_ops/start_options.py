"""The options that `up` and `compose up` share, and what both print."""

from collections.abc import Callable
from typing import Any, Final

import click
from yarl import URL

from parlour import ParlourError
from parlour._protocol.routes import TABLES
from parlour_ops.arguments import Command
from parlour_ops.home import Home
from parlour_ops.signin import signin_link
from parlour_ops.stack.announcing import SHARED_SERVERS_FILE
from parlour_ops.stack.layout import Layout
from parlour_ops.stack.options import describe, revise
from parlour_ops.terminal.output import print_line

_FILE: Final = click.Path(exists=True, dir_okay=False, resolve_path=True)
_PORT: Final = click.IntRange(1, 65_535)
_OPTIONS: Final[dict[str, dict[str, Any]]] = {
    "scale": {"multiple": True, "metavar": "SERVICE=N", "help": "Run N replicas of a service."},
    "listen": {"metavar": "ADDRESS", "help": "Also take players at this address, with TLS."},
    "public-host": {"metavar": "NAME", "help": "The name by which they reach this machine."},
    "tls-cert": {"type": _FILE, "help": "A certificate for it. Default: one of the hall's own."},
    "tls-key": {"type": _FILE, "help": "The key of that certificate."},
    "port": {"type": _PORT, "help": "The broker's port on loopback."},
    "tls-port": {"type": _PORT, "help": "The broker's port for other machines."},
    "web-port": {"type": _PORT, "help": "The pages' port."},
    "redis-port": {"type": _PORT, "help": "Redis's port, which other hosts use with --share."},
    "share": {"is_flag": True, "help": "Let services on other hosts use this hall's servers."},
    "servers": {"type": _FILE, "help": "A file that names a RabbitMQ or Redis run elsewhere."},
    "database": {
        "metavar": "URL",
        "help": "A PostgreSQL for finished games. Default: the hall's own.",
    },
    "only": {"multiple": True, "metavar": "SERVICE,…", "help": "Run only these services here."},
    "keep-days": {
        "type": click.IntRange(1, 36_500),
        "help": "Delete finished games after so many days. Default: never.",
    },
    "unset": {"multiple": True, "metavar": "OPTION", "help": "Forget an earlier option, or all."},
}


def start_options(*from_environment: str) -> Callable[[Command], Command]:
    """Add the options to a command. The named ones can also be set as PARLOUR_WEB_PORT is."""

    def add(command: Command) -> Command:
        for name, settings in reversed(_OPTIONS.items()):
            variable = f"PARLOUR_{name.upper().replace('-', '_')}"
            envvar = variable if name in from_environment else None
            envvar = "PARLOUR_DATABASE_URL" if name == "database" else envvar
            command = click.option(f"--{name}", envvar=envvar, **settings)(command)
        return command

    return add


def read_options(remembered: Layout, options: dict[str, Any]) -> Layout:
    given = {name.replace("_", "-"): value for name, value in options.items()}
    unset = given.pop("unset")
    return revise(remembered, given, unset)


def print_opening(home: Home, layout: Layout, data: str) -> None:
    address = URL(home.url_for_players(home.operator_url())).origin()
    print_line(f"The hall is open at {address}, with its data in {data}")
    print_line(f"Options in force: {describe(layout)}")
    if layout.is_shared:
        print_line(f"Other hosts join with a private copy of {home.path / SHARED_SERVERS_FILE}")
    if "web" in layout.services():
        print_line(f"Watch at {home.web_url()}")
    if {"web", TABLES} <= set(layout.services()):
        try:
            print_line(f"Play at  {signin_link(home)} (it works once; `parlour web` gives another)")
        except ParlourError as error:  # the hall is open all the same
            print_line(f"There is no sign-in link: {error}")
