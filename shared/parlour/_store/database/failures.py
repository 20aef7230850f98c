"""Telling a database that is away from one that only refuses a single call."""

import sqlite3
from typing import Final

from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError

_BAD_ROW_CLASSES: Final = "22", "23", "54"
"""PostgreSQL's error codes begin so for bad data, a broken constraint and a size limit."""
_TIMED_OUT_CODES: Final = "55P03", "57014", "40P01"
"""PostgreSQL's codes for a wait for a lock, a slow statement and a deadlock."""


class CallRefused(ParlourError):
    """The database is there, and other calls may work."""


def explain(name: str, error: Exception) -> ParlourError:
    kind = CallRefused if is_bad_row(error) or _has_timed_out(error) else ParlourError
    return kind(ErrorCode.NO_STORE, f"{name} failed: {reason_of(error)}")


def reason_of(error: Exception) -> str:
    """Return only the first line, since the others may hold a row's values."""
    return printable(str(_drivers_error(error)).partition("\n")[0], 200)


def is_bad_row(error: Exception) -> bool:
    cause = _drivers_error(error)
    is_sqlites = isinstance(cause, sqlite3.DataError | sqlite3.IntegrityError)
    return is_sqlites or (getattr(cause, "sqlstate", None) or "").startswith(_BAD_ROW_CLASSES)


def _has_timed_out(error: Exception) -> bool:
    cause = _drivers_error(error)
    is_sqlites = getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
    return is_sqlites or getattr(cause, "sqlstate", None) in _TIMED_OUT_CODES


def _drivers_error(error: Exception) -> Exception:
    return getattr(error, "orig", error)
