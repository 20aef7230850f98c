"""`parlour web`."""

import click

from parlour_ops.home import Home
from parlour_ops.signin import operator_link, signin_link


@click.command()
@click.option("--operator", is_flag=True, help="As the operator instead.")
def web(operator: bool) -> None:
    """Print a link that signs a browser in, once, as the local player."""
    click.echo((operator_link if operator else signin_link)(Home.from_environment()))
