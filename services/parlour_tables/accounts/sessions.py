"""Browsers' sessions. Nothing that is stored here signs anyone in."""

from datetime import UTC, datetime, timedelta
from typing import Final

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import (
    OPERATOR,
    VISITOR,
    account_of,
    browser_user,
    is_browser,
    spelling,
)
from parlour._store.store import Store
from parlour._store.stored_accounts import Account, find_account, is_guest, require_gateway
from parlour._store.transaction import Transaction
from parlour.messages.accounts import (
    EndSessions,
    GetSession,
    GetSpelling,
    IssueLink,
    SessionFound,
    SpellingFound,
    StartSession,
    UseLink,
)
from parlour_tables.accounts.stored import (
    Browsers,
    Link,
    Session,
    browsers_field,
    link_field,
    owe_update,
    spelled,
)

LIFETIME: Final = timedelta(days=30)
LINK_LIFETIME: Final = timedelta(days=7)
GUEST_LIFETIME: Final = timedelta(days=1)
MAX_SESSIONS: Final = 20
"""Starting one more session ends the account's oldest."""


async def start_session(transaction: Transaction, sender: str, request: StartSession) -> None:
    if is_browser(sender):
        raise ParlourError(ErrorCode.FORBIDDEN, "signing in takes the account's own password")
    await _add_session(transaction, await find_account(transaction, sender), request)


async def issue_link(transaction: Transaction, request: IssueLink) -> None:
    name = await find_account(transaction, request.name)
    session = Session(request.digest, request.sealed, datetime.now(UTC) + LINK_LIFETIME)
    transaction.put(*link_field(name), Link(session, _hash_for(name, request.password)))


async def use_link(transaction: Transaction, sender: str, request: UseLink) -> None:
    """The password shows that the sender has the link's token, and not only its stored digest."""
    require_gateway(sender)
    link = await transaction.get(*link_field(request.name), Link)
    if (
        link is None
        or not _is_current(link.session, request.link)
        or link.password_hash != _hash_for(request.name, request.password)
    ):
        raise ParlourError(ErrorCode.REFUSED, "the link is used or out of date")
    await _add_session(transaction, await find_account(transaction, request.name), request)
    transaction.delete(*link_field(request.name))


async def _add_session(transaction: Transaction, name: str, request: StartSession) -> None:
    lifetime = GUEST_LIFETIME if await is_guest(transaction, name) else LIFETIME
    password_hash, now = _hash_for(name, request.password), datetime.now(UTC)
    browsers = await transaction.get(*browsers_field(name), Browsers)
    if browsers is None or browsers.password_hash != password_hash:
        browsers = Browsers(password_hash)
        owe_update(transaction, name)
    sessions = [*browsers.sessions, Session(request.digest, request.sealed, now + lifetime)]
    transaction.put(*browsers_field(name), replace(browsers, sessions=sessions[-MAX_SESSIONS:]))


async def end_sessions(transaction: Transaction, sender: str, request: EndSessions) -> None:
    if sender not in (OPERATOR, VISITOR) and account_of(sender) != spelling(request.name):
        raise ParlourError(ErrorCode.FORBIDDEN, "only an operator may sign others out")
    browsers = await transaction.get(*browsers_field(spelling(request.name)), Browsers)
    if browsers is None:
        return
    name = await find_account(transaction, request.name)
    others = [session for session in browsers.sessions if session.digest != request.digest]
    if sender == VISITOR and others == browsers.sessions:
        return  # the gateway has only the rights of a session that it can name
    if request.everywhere:
        transaction.delete(*browsers_field(name))
        transaction.delete(*link_field(name))
        owe_update(transaction, name)
    else:
        transaction.put(*browsers_field(name), replace(browsers, sessions=others))


async def find_session(store: Store, sender: str, request: GetSession) -> SessionFound:
    """Only the gateway is answered, so a token is worth nothing once its session has ended."""
    require_gateway(sender)
    transaction = Transaction(store)
    if request.is_link:
        link = await transaction.get(*link_field(request.name), Link)
        sessions = [link.session] if link else []
    else:
        browsers = await transaction.get(*browsers_field(request.name), Browsers)
        sessions = browsers.sessions if browsers else []
    for session in sessions:
        if _is_current(session, request.digest):
            guest = await is_guest(transaction, request.name)
            return SessionFound(id=request.id, sealed=session.sealed, is_guest=guest)
    raise ParlourError(ErrorCode.REFUSED, "the session has ended")


async def find_spelling(store: Store, sender: str, request: GetSpelling) -> SpellingFound:
    require_gateway(sender)
    return SpellingFound(id=request.id, name=await spelled(store, request.name))


def _is_current(session: Session, digest: str) -> bool:
    return session.digest == digest and datetime.now(UTC) < session.expires


def _hash_for(name: str, password: str) -> str:
    return Account.with_password(browser_user(name), password).password_hash
