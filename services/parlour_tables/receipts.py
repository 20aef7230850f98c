"""Answering a command. It leaves a receipt, so sending it again has no second effect."""

import time
from hashlib import blake2b
from typing import Final

import msgspec

from parlour._protocol.names import account_of, is_browser
from parlour._service.intake import refusal_of
from parlour._service.rate_limit import RateLimit
from parlour._store.archive import DatabaseAway
from parlour._store.receipts import Receipt, receipt_field, save_receipt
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
"""How long receipts are kept for an account that sends more than `BURST` and `PER_SECOND` allow."""


class Receipts:
    def __init__(self) -> None:
        self._limit = RateLimit(BURST, PER_SECOND)

    def lifetime(self, account: str) -> int:
        """Return how long to keep a receipt. This bounds the memory that a busy account takes."""
        return BRIEF_SECONDS if self._limit.charge(account, time.monotonic()) else KEPT_SECONDS


async def answer_command(lobby: Lobby, sender: str, request: Command, lifetime: int) -> Reply:
    try:
        return await _answer(lobby, sender, request, lifetime)
    except DatabaseAway as error:
        return refusal_of(request.id, error)


async def _answer(lobby: Lobby, sender: str, request: Command, lifetime: int) -> Reply:
    receipt = None
    if request.id:
        # The digest covers the whole request, so reusing an id for another request is harmless.
        digest = blake2b(msgspec.json.encode([sender, request]), digest_size=16).hexdigest()
        tables = [table_field(request.table)] if isinstance(request, TableRequest) else []
        await lobby.transaction.prefetch([receipt_field(digest), *tables])
        receipt = await lobby.transaction.get(*receipt_field(digest), Receipt)
    if receipt is None:
        receipt = await _attempt(lobby, sender, request)
        if request.id:
            save_receipt(lobby.transaction, digest, receipt, lifetime)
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
