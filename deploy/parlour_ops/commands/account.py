"""`parlour account`."""

import csv
from pathlib import Path
from typing import Final, TextIO

import click
from yarl import URL

from parlour._protocol import account_name
from parlour._remote import add_account, with_client
from parlour._text import plural
from parlour.client import Client
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Done
from parlour.messages.accounts import AccountsListed, ListAccounts, RemoveAccount, ResumeAccount
from parlour_ops import hall
from parlour_ops.home import Home
from parlour_ops.output import print_line
from parlour_tables.roster import read_roster

_FILE: Final = click.Path(dir_okay=False, path_type=Path)


@click.group()
def account() -> None:
    """Add, list and remove players' accounts."""


@account.command()
@click.argument("names", nargs=-1)
@click.option("--from", "roster", type=_FILE, help="A class list: CSV, or a name on each line.")
@click.option("--column", metavar="HEADING", help="The roster's column of names, if it is unusual.")
@click.option("--encoding", default="utf-8-sig", help="The roster's, if it is not UTF-8.")
@click.option("--out", type=_FILE, help="Write the credentials to this new CSV file.")
@hall.url_option
def add(
    names: tuple[str, ...],
    roster: Path | None,
    column: str | None,
    encoding: str,
    out: Path | None,
    url: str,
) -> None:
    """Make accounts, and print for each the URL to connect with.

    For a roster it prints CSV, and passes over the names that have an account already.
    """
    if bool(names) == bool(roster):
        raise click.UsageError("give either names or --from FILE")
    wanted = read_roster(roster, column, encoding) if roster else list(map(account_name, names))
    taken = {name.casefold() for name in hall.ask(url, ListAccounts(), AccountsListed).names}
    fresh = []
    for name in wanted:
        if name.casefold() not in taken:
            fresh.append(name)
            taken.add(name.casefold())
        elif roster:
            print_line(f"{name} has an account already, which is left as it is.", err=True)
        else:
            raise ParlourError(
                ErrorCode.NAME_TAKEN, f"the name '{name}' is taken; nothing was added"
            )
    public_url = Home.from_environment().url_for_players(url)

    with _create_private(out) if out else click.open_file("-", "w", "utf-8") as file:
        # No name begins with a character that a spreadsheet takes for a formula.
        sheet = csv.writer(file, lineterminator="\n") if roster or out else None

        async def add_all(client: Client) -> None:
            for name in fresh:
                account_url = await add_account(client, public_url, name)
                if sheet:
                    sheet.writerow([name, URL(account_url).password, account_url])
                else:
                    print(account_url, file=file)
                file.flush()

        if sheet:
            sheet.writerow(["Name", "Password", "URL"])
        with_client(url, add_all)
    if out:
        print_line(f"Wrote the credentials of {plural(len(fresh), 'account')} to {out}.")


def _create_private(path: Path) -> TextIO:
    """With a byte order mark, without which Excel garbles accents."""
    path.touch(mode=0o600, exist_ok=False)
    return path.open("w", encoding="utf-8-sig")


@account.command("list")
@hall.url_option
def list_accounts(url: str) -> None:
    """Print the name of every account."""
    listed = hall.ask(url, ListAccounts(), AccountsListed)
    for name in listed.names:
        print_line(f"{name} (suspended)" if name in listed.suspended else name)


@account.command()
@click.argument("name")
@hall.url_option
def resume(name: str, url: str) -> None:
    """Let an account that was suspended for flooding connect again."""
    hall.ask(url, ResumeAccount(name=account_name(name)), Done)
    print_line(f"Resumed {account_name(name)}.")


@account.command()
@click.argument("names", nargs=-1, required=True)
@hall.url_option
def remove(names: tuple[str, ...], url: str) -> None:
    """Delete accounts, which disconnects them."""
    for name in map(account_name, names):
        hall.ask(url, RemoveAccount(name=name), Done)
        print_line(f"Removed {name}.")
