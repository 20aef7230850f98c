"""Letting in a guest, who has a table's link and types only a name."""

from typing import Final

from parlour import ErrorCode, ParlourError
from parlour._protocol.credentials import new_password
from parlour._protocol.names import account_name
from parlour.messages import Done
from parlour.messages.accounts import AddGuest
from parlour_web.gateway.connections import Connections, Credentials

MAX_NUMBER: Final = 60
"""A name that is taken gets a number, as in `Marie 2`, up to this one."""


async def add_guest(connections: Connections, typed: str, table: str, key: str) -> Credentials:
    """Make the guest's account. Its password is told to nobody, so it works only in a browser."""
    visitor, name = await connections.connection(connections.visitor), account_name(typed)
    for numbered in (name, *(f"{name} {number}" for number in range(2, MAX_NUMBER + 1))):
        who = Credentials(account_name(numbered), new_password())
        try:
            request = AddGuest(name=who.name, password=who.password, table=table, key=key)
            await visitor.request(request, Done)
            return who
        except ParlourError as error:
            if error.code != ErrorCode.NAME_TAKEN:
                raise
    raise ParlourError(ErrorCode.NAME_TAKEN, "too many have had that name; add an initial to it")
