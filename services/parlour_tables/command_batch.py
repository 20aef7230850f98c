"""Commands that are decided one by one, and committed together."""

from parlour._amqp.bus import Bus
from parlour._protocol.names import account_of
from parlour._service.intake import Received
from parlour._service.usage import Usage
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour.messages import Reply
from parlour_tables.receipts import answer_command
from parlour_tables.tables.lobby import Lobby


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
