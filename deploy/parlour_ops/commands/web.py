"""`parlour web`."""

import click

from parlour_ops.home import Home
from parlour_ops.signin import signin_link


@click.command()
def web() -> None:
    """Print a link that signs a browser in, once, as the local player."""
    click.echo(signin_link(Home.from_environment()))
