"""The messages with which an operator keeps accounts, and the pages keep sessions."""

from typing import Annotated, TypeAlias

import msgspec

from parlour.messages import Id, Message, Reply, Request, Secret

_Sealed: TypeAlias = Annotated[str, msgspec.Meta(max_length=512)]
_Detail: TypeAlias = Annotated[str, msgspec.Meta(max_length=256)]
_Details: TypeAlias = Annotated[tuple[_Detail, ...], msgspec.Meta(max_length=50)]
_Text: TypeAlias = Annotated[str, msgspec.Meta(max_length=1000)]


class Student(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Who holds an account. Only staff see it. Ids of different kinds never match."""

    name: _Text = ""
    """Any text. The account's own name is derived from it."""
    listed_name: _Text = ""
    """The name that the class list gave, if staff have corrected `name`."""
    id: _Detail = ""
    """The registrar's id."""
    email: _Detail = ""
    section: _Text = ""
    platform_id: _Detail = ""
    """The learning platform's own number, such as the `ID` of Canvas."""
    username: _Detail = ""
    github: _Detail = ""
    participants: _Details = ()
    """Their numbers in Moodle's worksheets, each of which gives them another."""
    aliases: _Details = ()
    """Ids whose kind is not known."""


class Privacy(msgspec.Struct, frozen=True, kw_only=True):
    """What a hall shows, and to whom."""

    visitors: bool = True
    """True if those who are not signed in may look."""
    results: bool = True
    """True if players may see standings, ratings and other people's games."""
    guests: bool = False
    """True if a table's host may let in people who have no account."""


class AddAccount(Request, kw_only=True):
    """Make a broker account and its inbox."""

    name: Id
    password: Secret
    student: Student | None = None
    keeps_history: bool = False
    """True if the same person returns and keeps their games. Otherwise the games of a removed
    account of this name become anonymous."""
    expires_after: Annotated[float, msgspec.Meta(ge=1, le=86_400)] | None = None
    """Makes the account temporary: the hall removes it once nobody has read its inbox for this
    many seconds, and it may remove itself."""


class AddGuest(Request, kw_only=True):
    """As the gateway, make a guest's account, and invite it to the table whose `key` it has."""

    name: Id
    password: Secret
    table: Id
    key: Secret


class SetStudent(Request, kw_only=True):
    """Replace what is known of an account's holder."""

    name: Id
    student: Student


class SetPassword(Request, kw_only=True):
    """Change one's own password, or as the operator anybody's. It disconnects the account."""

    name: Id
    password: Secret


class EraseAccount(Request, kw_only=True):
    """Delete an account with its hand-ins, logs and chat, and take its name out of every game."""

    name: Id


class GetPrivacy(Request, kw_only=True):
    """Ask what the hall shows."""


class SetPrivacy(Request, kw_only=True):
    """As the operator, decide what the hall shows."""

    privacy: Privacy
    decides_visitors: bool = True
    """False if `visitors` is only repeated, so that a class list still closes the hall."""


class PrivacyFound(Reply, kw_only=True):
    """What the hall shows."""

    privacy: Privacy


class TakeOver(Request, kw_only=True):
    """Ask any older bot of the same account to stop, so that the sender gets the turns."""

    bot: Id
    """A name for the sender, by which it knows its own `taken_over` message."""


class TakenOver(Message, kw_only=True):
    """A newer bot has connected. The reader is to stop, unless `bot` is its own name."""

    bot: Id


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
    password: Secret
    """The password of the broker's user that the account's browsers share."""
    sealed: _Sealed
    """That password, encrypted with the token."""


class IssueLink(Request, kw_only=True):
    """As the operator, store a sign-in link for an account. It replaces the one before."""

    name: Id
    digest: Id
    """A hash of the link's token, which only the link holds."""
    password: Secret
    """The password that the account's browsers will have."""
    sealed: _Sealed
    """That password, encrypted with the token."""


class UseLink(StartSession, kw_only=True):
    """As the gateway, exchange an account's sign-in link for a session."""

    name: Id
    link: Id
    """The link's digest."""


class GetSpelling(Request, kw_only=True):
    """As the gateway, ask how an account spells a name that was typed in any case."""

    name: Id


class GetSession(Request, kw_only=True):
    """As the gateway, ask for a session that has not ended."""

    name: Id
    digest: Id
    is_link: bool = False
    """True to ask for a sign-in link that has not been used."""


class EndSessions(Request, kw_only=True):
    """Sign out an account's browsers. It is for the account, an operator or the gateway."""

    name: Id
    digest: Id | None = None
    """The session of whoever asks through the gateway."""
    everywhere: bool = True
    """True to end every session and disconnect the browsers. Otherwise only `digest` ends."""


class SessionFound(Reply, kw_only=True):
    """The session that was asked for."""

    sealed: str
    is_guest: bool = False


class SpellingFound(Reply, kw_only=True):
    """The account's name, or the name as it was typed if there is no such account."""

    name: str


class AccountsListed(Reply, kw_only=True):
    """The names that were asked for."""

    names: list[str]
    suspended: list[str] = []
    students: dict[str, Student] = {}
    removed: dict[str, Student] = {}
    """The students whose accounts were removed, and whose work is kept."""


AccountCommand: TypeAlias = (
    AddAccount
    | RemoveAccount
    | ResumeAccount
    | ListAccounts
    | AddGuest
    | StartSession
    | IssueLink
    | UseLink
    | GetSpelling
    | GetSession
    | EndSessions
    | SetStudent
    | SetPassword
    | EraseAccount
    | GetPrivacy
    | SetPrivacy
    | TakeOver
)
AccountNotice: TypeAlias = AccountsListed | SessionFound | SpellingFound | PrivacyFound | TakenOver
