"""The messages with which an operator keeps accounts."""

from typing import Annotated, TypeAlias

import msgspec

from parlour.messages import Id, Reply, Request


class AddAccount(Request, kw_only=True):
    """Make a broker account and its inbox."""

    name: Id
    password: Annotated[str, msgspec.Meta(min_length=16, max_length=128)]


class RemoveAccount(Request, kw_only=True):
    """Delete an account, which disconnects it. Its records stay."""

    name: Id


class ResumeAccount(Request, kw_only=True):
    """Let an account that was suspended for flooding connect again."""

    name: Id


class ListAccounts(Request, kw_only=True):
    """Ask for the names of all accounts."""


class AccountsListed(Reply, kw_only=True):
    """The names that were asked for."""

    names: list[str]
    suspended: list[str] = []


AccountCommand: TypeAlias = AddAccount | RemoveAccount | ResumeAccount | ListAccounts
AccountNotice: TypeAlias = AccountsListed
