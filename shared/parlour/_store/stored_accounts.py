"""Looking up players' accounts, which the table manager keeps.

accounts   hash  name in lower case -> its Account
"""

import base64
from hashlib import sha256
from typing import Final, Self

import msgspec

from parlour._protocol.names import OPERATOR, spelling
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.accounts import Student

ACCOUNTS: Final = "accounts"


class Account(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    password_hash: str
    suspended: bool = False
    student: Student | None = None

    @classmethod
    def with_password(cls, name: str, password: str) -> Self:
        """Hashed as RabbitMQ does it. The salt follows from the name, so a repeat is equal."""
        salt = sha256(name.encode()).digest()[:4]
        digest = sha256(salt + password.encode()).digest()
        return cls(name, base64.b64encode(salt + digest).decode())


def require_operator(sender: str) -> None:
    if sender != OPERATOR:
        raise ParlourError(ErrorCode.FORBIDDEN, "only an operator may do that")


def account_field(typed: str) -> tuple[str, str]:
    return ACCOUNTS, spelling(typed).casefold()


async def find_account(transaction: Transaction, typed: str) -> str:
    """An account's name as it is spelled."""
    account = await transaction.get(*account_field(typed), Account)
    if account is None:
        raise ParlourError(ErrorCode.UNKNOWN_ACCOUNT, f"there is no account '{printable(typed)}'")
    return account.name


async def all_accounts(store: Store) -> list[Account]:
    stored = await store.fields(ACCOUNTS)
    return [msgspec.json.decode(each, type=Account) for each in stored.values()]
