"""Making accounts, as an operator."""

from typing import Any, Final

from parlour._protocol.credentials import account_url, new_password
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import AddAccount

ERASURE_SECONDS: Final = 120.0
"""How long to wait for a new account, since an old one's name may first leave many games."""


async def add_account(client: Client, hall_url: str, name: str, **details: Any) -> str:
    """Make an account, and return the URL to connect with."""
    password = new_password()
    request = AddAccount(name=name, password=password, **details)
    await client.request(request, Done, timeout=ERASURE_SECONDS)
    return url_to_paste(hall_url, name, password)


def url_to_paste(hall_url: str, name: str, password: str) -> str:
    # A URL may hold an apostrophe, but a shell into which it is pasted takes it for a quote.
    return account_url(hall_url, name, password).replace("'", "%27")
