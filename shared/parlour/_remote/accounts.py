"""Making accounts, as an operator."""

import re
from typing import Any, Final

from parlour._protocol.credentials import account_url, new_password
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import AccountsListed, AddAccount, Student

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


def students_of(listed: AccountsListed) -> dict[str, Student]:
    """Return every account except the operator's own player and the guests of commands."""
    return {
        name: listed.students.get(name, Student())
        for name in listed.names
        if name in listed.students or not re.fullmatch(r"local\d*|\w{1,12}-[0-9a-f]{6}", name)
    }


def is_in_section(student: Student, section: str) -> bool:
    """A platform lists a student's several sections in one cell."""
    own = student.section, *re.split(r",|;| and ", student.section)
    return section.strip().casefold() in (each.strip().casefold() for each in own)
