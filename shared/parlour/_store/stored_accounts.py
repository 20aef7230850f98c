"""Players' accounts in Redis.

accounts           hash  name in lower case -> its Account
owed:suspensions   hash  user -> the service that it flooded, until its account is suspended
"""

import base64
from hashlib import sha256
from typing import Final, Self

import msgspec

from parlour._protocol.names import OPERATOR, VISITOR, spelling
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError
from parlour.messages.accounts import Student

ACCOUNTS: Final = "accounts"
_FLOODERS: Final = "owed:suspensions"


class Account(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    password_hash: str
    suspended: bool = False
    student: Student | None = None
    is_guest: bool = False

    @classmethod
    def with_password(cls, name: str, password: str) -> Self:
        """Hash the password as RabbitMQ does. The same name and password give the same hash."""
        salt = sha256(name.encode()).digest()[:4]
        digest = sha256(salt + password.encode()).digest()
        return cls(name, base64.b64encode(salt + digest).decode())


def require_operator(sender: str) -> None:
    if sender != OPERATOR:
        raise ParlourError(ErrorCode.FORBIDDEN, "only an operator may do that")


def require_gateway(sender: str) -> None:
    if sender != VISITOR:
        raise ParlourError(ErrorCode.FORBIDDEN, "only the gateway may ask that")


def account_field(typed: str) -> tuple[str, str]:
    return ACCOUNTS, spelling(typed).casefold()


async def load_account(transaction: Transaction, typed: str) -> Account | None:
    return await transaction.get(*account_field(typed), Account)


async def is_guest(transaction: Transaction, name: str) -> bool:
    account = await load_account(transaction, name)
    return account is not None and account.is_guest


def save_account(transaction: Transaction, account: Account) -> None:
    transaction.put(*account_field(account.name), account)


def delete_account(transaction: Transaction, name: str) -> None:
    transaction.delete(*account_field(name))


async def find_account(transaction: Transaction, typed: str) -> str:
    """Return the name as its account spells it. Raise an error if there is no such account."""
    account = await load_account(transaction, typed)
    if account is None:
        raise ParlourError(ErrorCode.UNKNOWN_ACCOUNT, f"there is no account '{printable(typed)}'")
    return account.name


async def report_flooder(store: Store, user: str, service: str) -> None:
    await store.redis.hset(_FLOODERS, user, msgspec.json.encode(service))


async def take_flooders(transaction: Transaction) -> list[str]:
    users = list(await transaction.store.fields(_FLOODERS))
    for user in users:
        transaction.delete(_FLOODERS, user)
    return users


async def all_accounts(store: Store) -> list[Account]:
    return list((await store.decoded(ACCOUNTS, Account)).values())
