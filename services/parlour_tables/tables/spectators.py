"""Who may watch a table under the hall's privacy settings. No I/O."""

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import VISITOR
from parlour._store.privacy import sees_results
from parlour.messages.accounts import Privacy
from parlour_tables.tables.table import StoredTable


def may_watch(table: StoredTable, name: str, privacy: Privacy) -> bool:
    """While results are closed, only the host and those with a seat may follow a table."""
    public = table.public
    return sees_results(privacy, name) or name == public.host or public.seat_of(name) is not None


def forbidden_spectators(table: StoredTable, privacy: Privacy) -> list[str]:
    return [name for name in table.spectators if not may_watch(table, name, privacy)]


def watching_refused(name: str, privacy: Privacy) -> ParlourError:
    if name == VISITOR and not privacy.visitors:
        return ParlourError(ErrorCode.FORBIDDEN, "this hall is closed to visitors; sign in")
    return ParlourError(
        ErrorCode.FORBIDDEN, "others' games are closed until the operator opens them"
    )
