"""`parlour login` and `logout`."""

import click
from yarl import URL

from parlour.messages.tables import ListTables, TablesListed
from parlour_ops import hall
from parlour_ops.home import Home
from parlour_ops.terminal.output import print_line


@click.command()
@click.argument("url", required=False)
def login(url: str | None) -> None:
    """Check an account's URL and save it, so that later commands need no --url.

    Without URL it is asked for, which keeps the password out of the shell's history.
    """
    url = (url or click.prompt("The account's URL", hide_input=True)).strip().strip("'\"<>")
    hall.ask(url, ListTables(limit=1), TablesListed)
    Home.from_environment().write(hall.login_file(), url)
    print_line(f"Logged in as {URL(url).user} at {URL(url).host}.")


@click.command()
def logout() -> None:
    """Forget the URL that `parlour login` saved."""
    hall.login_file().unlink(missing_ok=True)
    print_line("Logged out.")
