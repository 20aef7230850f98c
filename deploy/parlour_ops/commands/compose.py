"""`parlour compose`."""

import shutil
import subprocess
from pathlib import Path

import click

from parlour._protocol import OPERATOR
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.commands.stack import print_pages
from parlour_ops.home import Home, broker_url
from parlour_ops.stack import control
from parlour_ops.stack.ports import USUAL_PORTS, free_port


@click.group()
def compose() -> None:
    """Run the hall in containers, from a checkout's docker-compose.yml."""


@compose.command()
def up() -> None:
    """Build and start the containers, and return when they are healthy."""
    home = Home.from_environment()
    if control.is_running(home):
        raise ParlourError(
            ErrorCode.HALL_RUNNING, "a local hall is running; stop it with `parlour down`"
        )
    port, web_port = write_environment(home)
    _compose(home, "up", "--build", "--detach", "--wait")
    url = broker_url(OPERATOR, home.secrets().operator, port)
    home.announce(url, f"http://127.0.0.1:{web_port}/")
    click.echo(f"The hall is open at amqp://127.0.0.1:{port}/")
    print_pages(home)


@compose.command()
def down() -> None:
    """Stop the containers. Their volumes stay."""
    home = Home.from_environment()
    write_environment(home)
    _compose(home, "down")
    if not control.is_running(home):
        home.withdraw()


def write_environment(home: Home) -> tuple[int, int]:
    """Write the secrets for compose, once, and return the broker's port and the pages'."""
    path, secrets = home.path / "compose.env", home.secrets()
    if not path.exists():
        home.write(
            path,
            f"PARLOUR_PORT={free_port(USUAL_PORTS.broker)}\n"
            f"PARLOUR_WEB_PORT={free_port(USUAL_PORTS.web)}\n"
            f"PARLOUR_VISITOR_PASSWORD={secrets.visitor}\n"
            f"PARLOUR_BROKER_PASSWORD={secrets.broker}\n"
            f"PARLOUR_REDIS_PASSWORD={secrets.redis}\n"
            f"PARLOUR_OPERATOR_PASSWORD={secrets.operator}\n",
        )
    values = dict(line.partition("=")[::2] for line in path.read_text().splitlines())
    return int(values["PARLOUR_PORT"]), int(values["PARLOUR_WEB_PORT"])


def _compose(home: Home, *words: str) -> None:
    if not Path("docker-compose.yml").exists():
        raise ParlourError(
            ErrorCode.NO_COMPOSE, "run this in a checkout, beside docker-compose.yml"
        )
    if shutil.which("docker") is None:
        raise ParlourError(
            ErrorCode.NO_COMPOSE, "Docker is not installed; `parlour up` does without it"
        )
    command = ["docker", "compose", "--env-file", str(home.path / "compose.env"), *words]
    if subprocess.run(command, check=False).returncode:
        raise ParlourError(ErrorCode.NO_COMPOSE, f"`docker compose {words[0]}` failed")
