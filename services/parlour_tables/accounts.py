"""Players' accounts. Redis holds them, and the broker's users are made to match.

accounts        hash  name in lower case -> its Account
browsers        hash  name in lower case -> its Browsers
owed:accounts   hash  name -> a token, until the broker's user has been updated
"""

import base64
from datetime import datetime
from hashlib import sha256
from secrets import token_hex
from typing import Final, Self

import msgspec
from msgspec.structs import replace

from parlour._protocol import OPERATOR, account_name, account_of, browser_user, spelling
from parlour._service import FLOODERS, Change, Store, Transaction, owed_key
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.accounts import AccountsListed, AddAccount, ListAccounts
from parlour_tables.broker_admin import BrokerAdmin

ACCOUNTS: Final = "accounts"
BROWSERS: Final = "browsers"
OWED: Final = owed_key(ACCOUNTS)


class Account(msgspec.Struct, frozen=True):
    name: str
    password_hash: str
    suspended: bool = False

    @classmethod
    def with_password(cls, name: str, password: str) -> Self:
        """Hashed as RabbitMQ does it. The salt follows from the name, so a repeat is equal."""
        salt = sha256(name.encode()).digest()[:4]
        digest = sha256(salt + password.encode()).digest()
        return cls(name, base64.b64encode(salt + digest).decode())


class Session(msgspec.Struct, frozen=True):
    digest: str
    sealed: str
    expires: datetime


class Browsers(msgspec.Struct, frozen=True):
    """The user that an account's browsers share, and their sessions, the oldest first."""

    password_hash: str
    sessions: list[Session] = []
    format: int = 1


def require_operator(sender: str) -> None:
    if sender != OPERATOR:
        raise ParlourError(ErrorCode.FORBIDDEN, "only an operator may do that")


def account_field(typed: str) -> tuple[str, str]:
    return ACCOUNTS, spelling(typed).casefold()


def browsers_field(name: str) -> tuple[str, str]:
    return BROWSERS, name.casefold()


def owe_update(transaction: Transaction, name: str) -> None:
    transaction.put(OWED, name, token_hex(8))


async def find_account(transaction: Transaction, typed: str) -> str:
    """An account's name as it is spelled."""
    account = await transaction.get(*account_field(typed), Account)
    if account is None:
        raise ParlourError(ErrorCode.UNKNOWN_ACCOUNT, f"there is no account '{printable(typed)}'")
    return account.name


async def spelled(store: Store, typed: str) -> str:
    """For a filter: as its account spells a name, or else as it was typed."""
    account = await Transaction(store).get(*account_field(typed), Account)
    return spelling(typed) if account is None else account.name


async def add_account(transaction: Transaction, request: AddAccount) -> None:
    wanted = Account.with_password(account_name(request.name), request.password)
    if await transaction.get(*account_field(wanted.name), Account) not in (None, wanted):
        raise ParlourError(ErrorCode.NAME_TAKEN, f"there is already an account '{wanted.name}'")
    transaction.put(*account_field(wanted.name), wanted)
    owe_update(transaction, wanted.name)


def remove_account(transaction: Transaction, name: str) -> None:
    transaction.delete(*account_field(name))
    transaction.delete(*browsers_field(name))
    owe_update(transaction, name)


async def set_suspended(transaction: Transaction, name: str, suspended: bool) -> None:
    if account := await transaction.get(*account_field(name), Account):
        transaction.put(*account_field(name), replace(account, suspended=suspended))
        owe_update(transaction, account.name)


async def suspend_flooders(transaction: Transaction) -> list[str]:
    """The visitors' account is not among the players', so it is only ever slowed down."""
    flooders = list(await transaction.store.fields(FLOODERS))
    for name in flooders:
        transaction.delete(FLOODERS, name)
        await set_suspended(transaction, account_of(name), True)
    return flooders


async def list_accounts(store: Store, request: ListAccounts) -> AccountsListed:
    found = sorted(await _all_accounts(store), key=lambda account: account.name.casefold())
    suspended = [account.name for account in found if account.suspended]
    return AccountsListed(id=request.id, names=[it.name for it in found], suspended=suspended)


async def settle_accounts(store: Store, admin: BrokerAdmin) -> None:
    """Update the broker's users for the accounts that have changed."""
    for name, token in (await store.fields(OWED)).items():
        account = await Transaction(store).get(ACCOUNTS, name.casefold(), Account)
        if account is not None and account.name == name and not account.suspended:
            await _put_users(store, admin, account)
        else:
            await admin.delete_player(name)
            await admin.delete_player(browser_user(name))
        settled = Change()
        settled.expect(OWED, name, token)
        settled.run("HDEL", OWED, name)
        await store.commit([settled])


async def restore_accounts(store: Store, admin: BrokerAdmin) -> None:
    """Give the broker the accounts that it lacks, as when its own data is new."""
    known = await admin.user_names()
    signed_in = await store.fields(BROWSERS)
    for account in await _all_accounts(store):
        name = account.name
        users = {name, browser_user(name)} if name.casefold() in signed_in else {name}
        if not users <= known and not account.suspended:
            await _put_users(store, admin, account)


async def _put_users(store: Store, admin: BrokerAdmin, account: Account) -> None:
    await admin.put_player(account.name, account.password_hash)
    if browsers := await Transaction(store).get(*browsers_field(account.name), Browsers):
        await admin.put_player(browser_user(account.name), browsers.password_hash)
    else:
        await admin.delete_player(browser_user(account.name))


async def _all_accounts(store: Store) -> list[Account]:
    stored = await store.fields(ACCOUNTS)
    return [msgspec.json.decode(each, type=Account) for each in stored.values()]
