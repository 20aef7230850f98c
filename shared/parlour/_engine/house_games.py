"""Games in which only house bots play. An account has a few in play, and its others wait."""

from collections import defaultdict
from collections.abc import Container
from itertools import islice
from typing import Final

from parlour._protocol.names import OPERATOR, is_player
from parlour._referee.match import Match

MAX_HOUSE_GAMES: Final = 16
"""How many such games one account may have in play on one replica."""


class HouseGames:
    def __init__(self) -> None:
        self.waiting: set[str] = set()
        """These games are dealt, but nobody is asked to move and no clock runs."""
        self._orders: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def add(self, match: Match) -> None:
        if match.payer != OPERATOR and not any(map(is_player, match.players)):
            order = self._orders[match.payer]
            if match.spec.id not in order and len(order) >= MAX_HOUSE_GAMES:
                self.waiting.add(match.spec.id)
            order[match.spec.id] = None

    def remove(self, account: str, game_id: str) -> list[str]:
        """Forget a game, and return the waiting games that may now begin."""
        if game_id not in self._orders.get(account, ()):
            return []
        order = self._orders[account]
        del order[game_id]
        self.waiting.discard(game_id)
        admitted = [game for game in islice(order, MAX_HOUSE_GAMES) if game in self.waiting]
        self.waiting.difference_update(admitted)
        if not order:
            del self._orders[account]
        return admitted

    def keep(self, held: Container[str]) -> list[str]:
        """Forget the games that the replica no longer has, and return the games that may begin."""
        lost = [
            (name, game)
            for name, order in self._orders.items()
            for game in order
            if game not in held
        ]
        return [admitted for name, game in lost for admitted in self.remove(name, game)]
