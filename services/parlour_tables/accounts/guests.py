"""Guests: people with no account, whom a table's host lets in for one evening."""

from typing import Final

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import account_name, is_player
from parlour._store.stored_accounts import is_guest, load_account, require_gateway
from parlour.messages.accounts import AddAccount, AddGuest
from parlour.messages.tables import UseGuestKey
from parlour_tables.accounts import stored
from parlour_tables.accounts.erasure import has_history
from parlour_tables.accounts.sessions import GUEST_LIFETIME
from parlour_tables.tables import seats
from parlour_tables.tables.actions import refuse_visitor
from parlour_tables.tables.lobby import Lobby
from parlour_tables.tables.table import GuestDoor, StoredTable

GUESTS_BY_KEY: Final = 20
MAX_GUESTS: Final = 200
"""A hall takes no guest while it has this many temporary accounts."""
MAX_TABLES_BY_KEY: Final = 50
"""How many times a table may be played again before its first link stops working."""


async def refuse_guest(lobby: Lobby, sender: str) -> None:
    if await is_guest(lobby.transaction, sender):
        raise ParlourError(ErrorCode.FORBIDDEN, "a guest only joins tables; ask for an account")


async def require_guests_allowed(lobby: Lobby) -> None:
    if not (await lobby.privacy()).guests:
        raise ParlourError(ErrorCode.FORBIDDEN, "this hall takes no guests; its operator decides")


async def add_guest(lobby: Lobby, sender: str, request: AddGuest) -> None:
    """A name that anyone has had is refused, since giving it out would erase their past."""
    require_gateway(sender)
    transaction, name = lobby.transaction, account_name(request.name)
    table, door = await _opened_by(lobby, request.table, request.key)
    if door.admitted >= GUESTS_BY_KEY:
        message = f"this link has let in its {GUESTS_BY_KEY} guests; ask the host for another"
        raise ParlourError(ErrorCode.TOO_LARGE, message)
    if len(await transaction.decoded(stored.TEMPORARY, stored.Expiry)) >= MAX_GUESTS:
        raise ParlourError(ErrorCode.TOO_LARGE, "the hall has no room for more guests today")
    if await load_account(transaction, name) or await has_history(transaction, name):
        raise ParlourError(ErrorCode.NAME_TAKEN, f"the name '{name}' is taken")
    with lobby.changing(table):
        seats.invite(table, name, holds_seat=True)
        table.guest_door = replace(door, admitted=door.admitted + 1)
    seconds = GUEST_LIFETIME.total_seconds()
    account = AddAccount(name=name, password=request.password, expires_after=seconds)
    await stored.add_account(transaction, account)
    await stored.change_account(transaction, name, is_guest=True)


async def use_key(lobby: Lobby, sender: str, request: UseGuestKey) -> StoredTable:
    """Let in someone who has an account already, and was given a guest's link."""
    refuse_visitor(sender)
    table, _ = await _opened_by(lobby, request.table, request.key)
    seats.require_welcome(table, sender)
    with lobby.changing(table):
        seats.invite(table, sender, holds_seat=is_player(sender))
    return table


async def _opened_by(lobby: Lobby, table_id: str, key: str) -> tuple[StoredTable, GuestDoor]:
    await require_guests_allowed(lobby)
    table = await _latest_table(lobby, table_id)
    if table is None or table.guest_door is None or not table.guest_door.opens(key, lobby.now):
        raise ParlourError(ErrorCode.REFUSED, "this link is out of date; ask the host for another")
    if table.public.state == "done":
        raise ParlourError(ErrorCode.TABLE_DONE, "the table has played its last game")
    return table, table.guest_door


async def _latest_table(lobby: Lobby, table_id: str) -> StoredTable | None:
    for _ in range(MAX_TABLES_BY_KEY):
        table = await lobby.load(table_id)
        if table is None or table.public.next_table is None:
            return table
        table_id = table.public.next_table
    return None
