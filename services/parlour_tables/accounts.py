"""Players' accounts. Redis holds them, and the broker's users are made to match.

accounts        hash  name in lower case -> its Account
owed:accounts   hash  name -> a token, until the broker has been brought into line
"""

import base64
from hashlib import sha256
from secrets import token_hex
from typing import Final, Self

import msgspec

from parlour._hall.games import owed_key
from parlour._hall.store import Change, Store
from parlour._hall.transaction import Transaction
from parlour._names import OPERATOR, account_name
from parlour._text import printable
from parlour.errors import ParlourError
from parlour.messages import Done
from parlour.messages.accounts import (
    AccountCommand,
    AccountsListed,
    AddAccount,
    ListAccounts,
    RemoveAccount,
)
from parlour_tables.broker_admin import BrokerAdmin

ACCOUNTS: Final = "accounts"
OWED: Final = owed_key(ACCOUNTS)


class Account(msgspec.Struct, frozen=True):
    name: str
    password_hash: str

    @classmethod
    def with_password(cls, name: str, password: str) -> Self:
        """Hashed as RabbitMQ does it. The salt follows from the name, so a repeat is equal."""
        salt = sha256(name.encode()).digest()[:4]
        digest = sha256(salt + password.encode()).digest()
        return cls(name, base64.b64encode(salt + digest).decode())


async def require_account(transaction: Transaction, name: str) -> None:
    account = await transaction.get(ACCOUNTS, name.casefold(), Account)
    if account is None or account.name != name:
        raise _unknown(name)


async def keep_accounts(
    transaction: Transaction, sender: str, request: AccountCommand
) -> Done | AccountsListed:
    if sender != OPERATOR:
        raise ParlourError("forbidden", "only an operator keeps the accounts")
    if isinstance(request, ListAccounts):
        names = [account.name for account in await _all_accounts(transaction.store)]
        return AccountsListed(id=request.id, names=sorted(names, key=str.casefold))
    name = account_name(request.name)
    account = await transaction.get(ACCOUNTS, name.casefold(), Account)
    match request:
        case AddAccount(password=password):
            wanted = Account.with_password(name, password)
            if account not in (None, wanted):
                raise ParlourError("name-taken", f"there is already an account '{name}'")
            transaction.put(ACCOUNTS, name.casefold(), wanted)
        case RemoveAccount():
            if account is None:
                raise _unknown(name)
            name = account.name
            transaction.delete(ACCOUNTS, name.casefold())
    transaction.put(OWED, name, token_hex(8))
    return Done(id=request.id)


async def settle_accounts(store: Store, admin: BrokerAdmin) -> None:
    """Carry the accounts that have changed over to the broker."""
    for name, token in (await store.fields(OWED)).items():
        account = await Transaction(store).get(ACCOUNTS, name.casefold(), Account)
        if account is not None and account.name == name:
            await admin.put_player(name, account.password_hash)
        else:
            await admin.delete_player(name)
        settled = Change()
        settled.expect(OWED, name, token)
        settled.run("HDEL", OWED, name)
        await store.commit([settled])


async def restore_accounts(store: Store, admin: BrokerAdmin) -> None:
    """Give the broker the accounts that it lacks, as when its own data is new."""
    known = await admin.user_names()
    for account in await _all_accounts(store):
        if account.name not in known:
            await admin.put_player(account.name, account.password_hash)


async def _all_accounts(store: Store) -> list[Account]:
    stored = await store.fields(ACCOUNTS)
    return [msgspec.json.decode(each, type=Account) for each in stored.values()]


def _unknown(name: str) -> ParlourError:
    return ParlourError("unknown-account", f"there is no account '{printable(name)}'")
