"""The messages with which an operator keeps accounts, and the pages keep sessions."""

from typing import Annotated, TypeAlias

import msgspec

from parlour.messages import Id, Reply, Request

_Password: TypeAlias = Annotated[str, msgspec.Meta(min_length=16, max_length=128)]


class AddAccount(Request, kw_only=True):
    """Make a broker account and its inbox."""

    name: Id
    password: _Password


class RemoveAccount(Request, kw_only=True):
    """Delete an account, which disconnects it. Its records stay."""

    name: Id


class ResumeAccount(Request, kw_only=True):
    """Let an account that was suspended for flooding connect again."""

    name: Id


class ListAccounts(Request, kw_only=True):
    """Ask for the names of all accounts."""


class StartSession(Request, kw_only=True):
    """Sign a browser in to the sender's account."""

    digest: Id
    """A hash of the session's token, which only the browser keeps."""
    password: _Password
    """For the user that the account's browsers share."""
    sealed: Annotated[str, msgspec.Meta(max_length=512)]
    """That password, encrypted with the token."""


class GetSession(Request, kw_only=True):
    """As the gateway, ask for a session that has not ended."""

    name: Id
    digest: Id


class EndSessions(Request, kw_only=True):
    """Sign out an account's browsers. It is for the account, an operator or the gateway."""

    name: Id
    digest: Id | None = None
    """The session of whoever asks through the gateway."""
    everywhere: bool = True
    """End them all, and delete their user, which disconnects it. Otherwise only `digest` ends."""


class SessionFound(Reply, kw_only=True):
    """The session that was asked for."""

    sealed: str


class AccountsListed(Reply, kw_only=True):
    """The names that were asked for."""

    names: list[str]
    suspended: list[str] = []


AccountCommand: TypeAlias = (
    AddAccount
    | RemoveAccount
    | ResumeAccount
    | ListAccounts
    | StartSession
    | GetSession
    | EndSessions
)
AccountNotice: TypeAlias = AccountsListed | SessionFound
