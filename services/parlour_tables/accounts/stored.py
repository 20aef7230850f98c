"""Players' accounts. Redis holds them, and the broker's users are made to match.

browsers             hash  name in lower case -> its Browsers
sign-in-links        hash  name in lower case -> its Link, until that is used
temporary-accounts   hash  name in lower case -> its Expiry
removed-accounts     hash  name -> when its account was removed, until the name is erased
removed-students     hash  name -> the Student whose account it was, until the name is erased
owed:accounts        hash  name -> a token, until the broker's user has been updated
owed:disconnections  hash  name -> the time at which the account's connections are to be closed
"""

from datetime import UTC, datetime, timedelta
from functools import partial
from secrets import token_hex
from typing import Any, Final

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol import names
from parlour._protocol.names import OPERATOR
from parlour._store import stored_accounts
from parlour._store.store import Store
from parlour._store.stored_accounts import ACCOUNTS, Account, require_operator
from parlour._store.stored_games import owed_key
from parlour._store.transaction import Transaction
from parlour._system.batches import in_batches
from parlour.messages.accounts import AccountsListed, AddAccount, ListAccounts, SetPassword, Student
from parlour_tables.accounts.broker_admin import OLD_PASSWORD, BrokerAdmin

BROWSERS: Final = "browsers"
LINKS: Final = "sign-in-links"
OWED: Final = owed_key(ACCOUNTS)
TEMPORARY: Final = "temporary-accounts"
REMOVED: Final = "removed-accounts"
REMOVED_STUDENTS: Final = "removed-students"
DISCONNECTIONS: Final = owed_key("disconnections")
REPLY_TIME: Final = timedelta(seconds=1)
"""How long the connection that changed its own password stays open, to hear that it worked."""


class Expiry(msgspec.Struct, frozen=True):
    """A temporary account is removed once nobody has read its inbox for `seconds`."""

    name: str
    seconds: float
    added: datetime
    """This time tells the account apart from an earlier one of the same name."""
    format: int = 1


class Session(msgspec.Struct, frozen=True):
    digest: str
    sealed: str
    expires: datetime


class Browsers(msgspec.Struct, frozen=True):
    """The user that an account's browsers share, and their sessions, the oldest first."""

    password_hash: str
    sessions: list[Session] = []
    format: int = 1


class Link(msgspec.Struct, frozen=True):
    """A sign-in link. It is like a session, but can only be exchanged for one, once."""

    session: Session
    password_hash: str
    format: int = 1


def link_field(name: str) -> tuple[str, str]:
    return LINKS, name.casefold()


def browsers_field(name: str) -> tuple[str, str]:
    return BROWSERS, name.casefold()


def expiry_field(name: str) -> tuple[str, str]:
    return TEMPORARY, name.casefold()


def owe_update(transaction: Transaction, name: str) -> None:
    transaction.put(OWED, name, token_hex(8))


def _owe_disconnection(transaction: Transaction, name: str, delay: timedelta = timedelta()) -> None:
    """The broker checks a password only when a client connects."""
    transaction.put(DISCONNECTIONS, name, datetime.now(UTC) + delay)


async def spelled(store: Store, typed: str) -> str:
    """Return a name as its account spells it, or as it was typed if there is no account."""
    account = await stored_accounts.load_account(Transaction(store), typed)
    return names.spelling(typed) if account is None else account.name


async def all_spelled(store: Store, typed: list[str]) -> list[str]:
    transaction = Transaction(store)
    await transaction.prefetch(map(stored_accounts.account_field, typed))
    found = [await stored_accounts.load_account(transaction, name) for name in typed]
    return [account.name if account else name for account, name in zip(found, typed, strict=True)]


async def add_account(transaction: Transaction, request: AddAccount) -> bool:
    """Add an account, and return whether it is new. Repeating the same request is harmless."""
    wanted = Account.with_password(names.account_name(request.name), request.password)
    wanted = replace(wanted, student=request.student)
    found = await stored_accounts.load_account(transaction, wanted.name)
    if found and found.is_guest:
        raise ParlourError(
            ErrorCode.NAME_TAKEN,
            f"a guest has the name '{found.name}' until a day after their last visit. "
            "Choose another name, or add this one then",
        )
    if found not in (None, wanted):
        raise ParlourError(ErrorCode.NAME_TAKEN, f"there is already an account '{wanted.name}'")
    stored_accounts.save_account(transaction, wanted)
    owe_update(transaction, wanted.name)
    if found is None and request.expires_after is not None:
        expiry = Expiry(wanted.name, request.expires_after, datetime.now(UTC))
        transaction.put(*expiry_field(wanted.name), expiry)
    return found is None


async def change_account(transaction: Transaction, name: str, **changes: Any) -> None:
    if account := await stored_accounts.load_account(transaction, name):
        stored_accounts.save_account(transaction, replace(account, **changes))
        owe_update(transaction, account.name)


async def set_password(transaction: Transaction, sender: str, request: SetPassword) -> None:
    if names.spelling(request.name).casefold() != names.account_of(sender).casefold():
        require_operator(sender)
    elif names.is_browser(sender):
        raise ParlourError(ErrorCode.FORBIDDEN, "that takes the account's own password")
    name = await stored_accounts.find_account(transaction, request.name)
    password_hash = Account.with_password(name, request.password).password_hash
    await change_account(transaction, name, password_hash=password_hash)
    transaction.delete(*browsers_field(name))
    transaction.delete(*link_field(name))
    _owe_disconnection(transaction, name, timedelta() if sender == OPERATOR else REPLY_TIME)


async def remove_account(transaction: Transaction, name: str) -> None:
    if (account := await stored_accounts.load_account(transaction, name)) and account.student:
        transaction.put(REMOVED_STUDENTS, name, account.student)
    stored_accounts.delete_account(transaction, name)
    # Private tables that the account has left may still admit its name. This entry makes the hall
    # erase the name from every table before somebody else gets it.
    transaction.put(REMOVED, name, datetime.now(UTC))
    transaction.delete(*browsers_field(name))
    transaction.delete(*link_field(name))
    transaction.delete(*expiry_field(name))
    owe_update(transaction, name)
    _owe_disconnection(transaction, name)  # the name may be given out before the user is deleted


async def suspend_flooders(transaction: Transaction) -> list[str]:
    """The visitors' account is not among the players', so it is only ever slowed down."""
    flooders = await stored_accounts.take_flooders(transaction)
    for name in flooders:
        await change_account(transaction, names.account_of(name), suspended=True)
    return flooders


async def list_accounts(store: Store, request: ListAccounts) -> AccountsListed:
    found = await stored_accounts.all_accounts(store)
    found.sort(key=lambda account: account.name.casefold())
    suspended = [account.name for account in found if account.suspended]
    students = {account.name: account.student for account in found if account.student}
    everyone = [account.name for account in found]
    removed = await store.decoded(REMOVED_STUDENTS, Student)
    return AccountsListed(
        id=request.id,
        names=everyone,
        suspended=suspended,
        students=students,
        removed={name: removed[name] for name in removed.keys() - set(everyone)},
    )


async def settle_accounts(store: Store, admin: BrokerAdmin) -> None:
    """Update the broker's users for the accounts that have changed."""

    async def update(owed: tuple[str, bytes]) -> None:
        name, token = owed
        account = await stored_accounts.load_account(Transaction(store), name)
        if account is not None and account.name == name and not account.suspended:
            await _put_users(store, admin, account)
        else:
            await admin.delete_player(name)
            await admin.delete_player(names.browser_user(name))
        await store.delete_if_unchanged(OWED, name, token)

    # These are read first, so that nobody is disconnected while the old password still works.
    disconnections = await store.fields(DISCONNECTIONS)
    await in_batches(update, list((await store.fields(OWED)).items()))
    for name, due in disconnections.items():
        wait = msgspec.json.decode(due, type=datetime) - datetime.now(UTC)
        if not timedelta() < wait <= REPLY_TIME:  # a longer wait means that the clock was set back
            await admin.disconnect(name, OLD_PASSWORD)
            await store.delete_if_unchanged(DISCONNECTIONS, name, due)


async def restore_accounts(store: Store, admin: BrokerAdmin) -> None:
    """Give the broker the accounts that it lacks, as when its own data is new."""
    known = await admin.user_names()
    signed_in, lacking = await store.fields(BROWSERS), []
    for account in await stored_accounts.all_accounts(store):
        name = account.name
        users = {name, names.browser_user(name)} if name.casefold() in signed_in else {name}
        if not users <= known and not account.suspended:
            lacking.append(account)
    await in_batches(partial(_put_users, store, admin), lacking)


async def _put_users(store: Store, admin: BrokerAdmin, account: Account) -> None:
    await admin.put_player(account.name, account.password_hash)
    if browsers := await Transaction(store).get(*browsers_field(account.name), Browsers):
        await admin.put_player(names.browser_user(account.name), browsers.password_hash)
    else:
        await admin.delete_player(names.browser_user(account.name))
