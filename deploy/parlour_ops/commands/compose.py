"""`parlour compose`."""

from typing import Any

import click

from parlour_ops.home import Home
from parlour_ops.stack.compose import containers
from parlour_ops.stack.compose.compose_state import load_state
from parlour_ops.stack.compose.docker import Compose
from parlour_ops.stack.servers import servers_to_start
from parlour_ops.start_options import print_opening, read_options, start_options
from parlour_ops.terminal.output import print_line


class _Verbs(click.Group):
    """A verb that is not Parlour's own goes to `docker compose`, with the hall's settings."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return super().get_command(ctx, cmd_name.lower()) or _PassedOn(cmd_name)


class _PassedOn(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.obj = args
        return []

    def invoke(self, ctx: click.Context) -> None:
        ctx.exit(Compose(Home.from_environment()).call(str(self.name), *ctx.obj))


@click.group(cls=_Verbs)
def compose() -> None:
    """Run the hall in containers, from a checkout's docker-compose.yml.

    Any other command, such as ps or exec, is passed to `docker compose`.
    """


@compose.command()
@start_options("port", "web-port", "keep-days")
def up(**options: Any) -> None:
    """Build and start the containers, and return when they are healthy. Options are remembered."""
    home = Home.from_environment()
    layout = read_options(load_state(home).layout, options)
    stack = Compose(home)
    containers.start(stack, layout, print_line)
    is_own = "redis" in servers_to_start(layout)
    print_opening(home, layout, f"the volume {stack.state.project}_redis" if is_own else "Redis")


@compose.command()
@click.option("-v", "--volumes", is_flag=True, help="Also delete the volumes, with all the data.")
def down(volumes: bool) -> None:
    """Stop the containers. Their volumes stay."""
    containers.stop(Compose(Home.from_environment()), remove_volumes=volumes)
    click.echo("The hall is closed, and its data deleted." if volumes else "The hall is closed.")
