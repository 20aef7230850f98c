"""Making accounts, as an operator."""

from parlour._protocol import account_url, new_password
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import AddAccount


async def add_account(client: Client, hall_url: str, name: str) -> str:
    """Make an account, and return the URL to connect with."""
    password = new_password()
    await client.request(AddAccount(name=name, password=password), Done)
    # A URL may hold an apostrophe, but a shell into which it is pasted takes it for a quote.
    return account_url(hall_url, name, password).replace("'", "%27")
