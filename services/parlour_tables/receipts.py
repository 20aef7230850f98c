"""A request that is sent again has its effect once: the first leaves a receipt.

receipt:DIGEST   hash  "receipt" -> the Receipt, for ten minutes
"""

from hashlib import blake2b
from typing import Final

import msgspec

from parlour._protocol import account_of, is_browser
from parlour._service import Received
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
from parlour_tables.lobby import Lobby, table_field

KEPT_SECONDS: Final = 600


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    table: str | None = None
    refusal: Error | None = None
    """Kept too, so that a repeat cannot succeed after its sender was told of a refusal."""


async def answer_commands(batch: list[Received], lobby: Lobby) -> list[Reply]:
    places = [_place(delivery.sender, request) for delivery, request in batch]
    tables = [table_field(it.table) for _, it in batch if isinstance(it, TableRequest)]
    await lobby.transaction.prefetch([*filter(None, places), *tables])
    return [
        await _answer(lobby, delivery.sender, request, place)
        for (delivery, request), place in zip(batch, places, strict=True)
    ]


def _place(sender: str, request: Command) -> tuple[str, str] | None:
    """Another request under an id that was used before is another request."""
    if not request.id:
        return None
    digest = blake2b(msgspec.json.encode([sender, request]), digest_size=16).hexdigest()
    return f"receipt:{digest}", "receipt"


async def _answer(
    lobby: Lobby, sender: str, request: Command, place: tuple[str, str] | None
) -> Reply:
    receipt = await lobby.transaction.get(*place, Receipt) if place else None
    if receipt is None:
        receipt = await _attempt(lobby, sender, request)
        if place:
            lobby.transaction.put(*place, receipt)
            lobby.transaction.run("EXPIRE", place[0], KEPT_SECONDS)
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
    except ParlourError as error:
        return Receipt(refusal=Error(id=request.id, code=error.code, message=error.message))
    return Receipt(table.public.id if table else None)
