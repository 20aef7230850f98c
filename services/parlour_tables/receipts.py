"""A request that is sent again has its effect once: the first leaves a receipt.

receipt:DIGEST   hash  "receipt" -> the Receipt, for ten minutes
"""

import time
from hashlib import blake2b
from typing import Final

import msgspec

from parlour._protocol.names import account_of, is_browser
from parlour._service.intake import refusal_of
from parlour._service.rate_limit import RateLimit
from parlour._store.archive import DatabaseAway
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Done, Error, Reply
from parlour.messages.tables import (
    FindSeat,
    FollowTable,
    JoinTable,
    TableFound,
    TableRequest,
    WatchTable,
)
from parlour_tables.commands import Command, carry_out
from parlour_tables.tables.lobby import Lobby, table_field

KEPT_SECONDS: Final = 600
BURST: Final = 20_000
PER_SECOND: Final = 100
BRIEF_SECONDS: Final = 30
"""For the receipts of an account that is past those two."""


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    table: str | None = None
    refusal: Error | None = None
    """Kept too, so that a repeat cannot succeed after its sender was told of a refusal."""


class Receipts:
    def __init__(self) -> None:
        self._limit = RateLimit(BURST, PER_SECOND)

    def lifetime(self, account: str) -> int:
        """So that the receipts of an account that never pauses take some tens of megabytes."""
        return BRIEF_SECONDS if self._limit.charge(account, time.monotonic()) else KEPT_SECONDS


def _place(sender: str, request: Command) -> tuple[str, str] | None:
    """Another request under an id that was used before is another request."""
    if not request.id:
        return None
    digest = blake2b(msgspec.json.encode([sender, request]), digest_size=16).hexdigest()
    return f"receipt:{digest}", "receipt"


async def answer_command(lobby: Lobby, sender: str, request: Command, lifetime: int) -> Reply:
    place = _place(sender, request)
    tables = [table_field(request.table)] if isinstance(request, TableRequest) else []
    await lobby.transaction.prefetch([*filter(None, [place]), *tables])
    try:
        return await _answer(lobby, sender, request, place, lifetime)
    except DatabaseAway as error:
        return refusal_of(request.id, error)


async def _answer(
    lobby: Lobby, sender: str, request: Command, place: tuple[str, str] | None, lifetime: int
) -> Reply:
    receipt = await lobby.transaction.get(*place, Receipt) if place else None
    if receipt is None:
        receipt = await _attempt(lobby, sender, request)
        if place:
            lobby.transaction.put(*place, receipt)
            lobby.transaction.run("EXPIRE", place[0], lifetime)
    table = await lobby.load(receipt.table) if receipt.table else None
    if table is None:
        return receipt.refusal or Done(id=request.id)
    name = account_of(sender)
    if not table.admits(name):
        return Error(
            id=request.id, code=ErrorCode.UNKNOWN_TABLE, message="you are not admitted any more"
        )
    is_arrival = isinstance(request, JoinTable | WatchTable | FollowTable | FindSeat)
    return TableFound(
        id=request.id,
        table=table.public,
        chat=table.chat if is_arrival and name in table.present else [],
        program_plays=is_browser(sender) and table.program_plays(name),
    )


async def _attempt(lobby: Lobby, sender: str, request: Command) -> Receipt:
    try:
        table = await carry_out(lobby, sender, request)
    except DatabaseAway:
        raise
    except ParlourError as error:
        return Receipt(refusal=refusal_of(request.id, error))
    return Receipt(table.public.id if table else None)
