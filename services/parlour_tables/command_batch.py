"""Commands that are decided one by one, and committed together.

Each leaves a receipt, so sending it again has no second effect.
"""

import time
from hashlib import blake2b
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._amqp.bus import Bus
from parlour._protocol.names import account_of
from parlour._service.intake import Received, refusal_of
from parlour._service.rate_limit import RateLimit
from parlour._service.usage import Usage
from parlour._store.archive import DatabaseAway
from parlour._store.receipts import Receipt, receipt_field, save_receipt
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour.messages import Done, Error, Reply, tables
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


class CommandBatch:
    def __init__(self, store: Store, bus: Bus, usage: Usage) -> None:
        self.senders: set[str] = set()
        self._store, self._bus, self._usage = store, bus, usage
        self._lobby = Lobby(Transaction(store))
        self._commands: list[tuple[Received, int]] = []
        self._replies: list[Reply] = []
        self._payers: list[str] = []
        """The account that pays for each message that the transaction is to send."""

    async def decide(self, command: Received, receipt_lifetime: int) -> None:
        delivery, request = command
        self._commands.append((command, receipt_lifetime))
        self.senders.add(account := account_of(delivery.sender))
        reply = await answer_command(self._lobby, delivery.sender, request, receipt_lifetime)
        self._replies.append(reply)
        self._payers += [account] * (len(self._lobby.transaction.posts) - len(self._payers))

    async def commit(self) -> list[tuple[Received, Reply]]:
        """Commit, and return the replies to send. Decide again if another replica wrote first."""
        while not await self._lobby.commit():
            commands, self._commands, self._replies, self._payers = self._commands, [], [], []
            self._lobby = Lobby(Transaction(self._store))
            for command in commands:
                await self.decide(*command)
        for account, post in zip(self._payers, self._lobby.transaction.posts, strict=True):
            self._usage.charge(account, size=self._bus.post(*post))
        received = [command for command, _ in self._commands]
        return list(zip(received, self._replies, strict=True))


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
        places = [table_field(request.table)] if isinstance(request, tables.TableRequest) else []
        await lobby.transaction.prefetch([receipt_field(digest), *places])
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
    is_arrival = isinstance(
        request, tables.JoinTable | tables.WatchTable | tables.FollowTable | tables.FindSeat
    )
    chat = table.chat if is_arrival and name in table.present else []
    return replace(table.found_by(sender, request.id), chat=chat)


async def _attempt(lobby: Lobby, sender: str, request: Command) -> Receipt:
    try:
        table = await carry_out(lobby, sender, request)
    except DatabaseAway:
        raise
    except ParlourError as error:
        return Receipt(refusal=refusal_of(request.id, error))
    return Receipt(table.public.id if table else None)
