"""`parlour account`."""

import click

from parlour._names import account_name
from parlour.client import Client
from parlour.errors import ParlourError
from parlour.messages import Done
from parlour.messages.accounts import AccountsListed, ListAccounts, RemoveAccount
from parlour_ops import hall
from parlour_ops.output import print_line


@click.group()
def account() -> None:
    """Keep the players' accounts."""


@account.command()
@click.argument("names", nargs=-1, required=True)
@hall.url_option
def add(names: tuple[str, ...], url: str) -> None:
    """Make accounts, and print a line for each: the URL to connect with."""
    wanted = [account_name(name) for name in names]

    async def add_all(client: Client) -> None:
        listed = await client.request(ListAccounts(), AccountsListed)
        taken = {name.casefold() for name in listed.names}
        for name in wanted:
            if name.casefold() in taken:
                raise ParlourError("name-taken", f"the name '{name}' is taken; nothing was added")
            taken.add(name.casefold())
        for name in wanted:
            click.echo(await hall.add_account(client, url, name))

    hall.with_client(url, add_all)


@account.command("list")
@hall.url_option
def list_accounts(url: str) -> None:
    """Print the name of every account."""
    for name in hall.ask(url, ListAccounts(), AccountsListed).names:
        print_line(name)


@account.command()
@click.argument("names", nargs=-1, required=True)
@hall.url_option
def remove(names: tuple[str, ...], url: str) -> None:
    """Delete accounts, which disconnects them."""
    for name in map(account_name, names):
        hall.ask(url, RemoveAccount(name=name), Done)
        print_line(f"Removed {name}.")
