"""The operator's sessions. They are kept in memory only, since they stand for the password."""

import time
from typing import Final

from parlour_web.gateway.connections import Credentials
from parlour_web.gateway.sessions import Session

OPERATOR_SECONDS: Final = 8 * 3600


class OperatorSessions:
    def __init__(self) -> None:
        self._sessions: dict[Session, tuple[Credentials, float]] = {}

    def start(self, who: Credentials) -> Session:
        now, session = time.monotonic(), Session.new(who.name)
        self._sessions = {key: held for key, held in self._sessions.items() if held[1] > now}
        self._sessions[session] = who, now + OPERATOR_SECONDS
        return session

    def credentials_of(self, session: Session) -> Credentials | None:
        who, expiry = self._sessions.get(session, (None, 0.0))
        return who if time.monotonic() < expiry else None

    def end(self, session: Session, *, everywhere: bool) -> None:
        if self._sessions.pop(session, None) and everywhere:
            self._sessions.clear()
