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
from parlour._store.stored_accounts import Account, find_account
from parlour._store.transaction import Transaction
from parlour.messages.accounts import EndSessions, GetSession, SessionFound, StartSession
from parlour_tables.accounts.stored import Browsers, Session, browsers_field, owe_update

LIFETIME: Final = timedelta(days=30)
MAX_SESSIONS: Final = 20
"""Starting one more session ends the account's oldest."""


async def start_session(transaction: Transaction, sender: str, request: StartSession) -> None:
    if is_browser(sender):
        raise ParlourError(ErrorCode.FORBIDDEN, "signing in takes the account's own password")
    name, now = await find_account(transaction, sender), datetime.now(UTC)
    password_hash = Account.with_password(browser_user(name), request.password).password_hash
    browsers = await transaction.get(*browsers_field(name), Browsers)
    if browsers is None or browsers.password_hash != password_hash:
        browsers = Browsers(password_hash)
        owe_update(transaction, name)
    sessions = [*browsers.sessions, Session(request.digest, request.sealed, now + LIFETIME)]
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
        owe_update(transaction, name)
    else:
        transaction.put(*browsers_field(name), replace(browsers, sessions=others))


async def find_session(store: Store, sender: str, request: GetSession) -> SessionFound:
    """Only the gateway is answered, so a token is worth nothing once its session has ended."""
    if sender != VISITOR:
        raise ParlourError(ErrorCode.FORBIDDEN, "only the gateway may ask that")
    browsers = await Transaction(store).get(*browsers_field(request.name), Browsers)
    for session in browsers.sessions if browsers else ():
        if session.digest == request.digest and datetime.now(UTC) < session.expires:
            return SessionFound(id=request.id, sealed=session.sealed)
    raise ParlourError(ErrorCode.REFUSED, "the session has ended")
