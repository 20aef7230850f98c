"""A block: the games that one bot plays in one process, alone against house bots, to be marked."""

from datetime import UTC, datetime
from typing import Any

import msgspec

from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour.luck import game_secret
from parlour.messages.tables import TimeControl


class Conditions(msgspec.Struct, frozen=True, kw_only=True):
    """All that a bot's result depends on, other than the bot and the deals."""

    game: str
    players: int
    options: dict[str, Any]
    opponent: str
    """The house bot in the other seats."""
    house_version: int
    time: TimeControl
    limits: dict[str, Any] | None
    """The sandbox's limits, or None if the bots are trusted."""
    block_deals: int
    """A bot may remember the games of a block, so even this can change its result."""

    def seat(self, deal: int) -> int:
        return deal % self.players


class Block(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    """The name under which its result is stored. It is made from all the other fields."""
    conditions: Conditions
    bot: str
    """A house bot's name as a player, or a hash of the bot's files."""
    secret: str
    """The secret of the list of deals."""
    first: int
    count: int

    def games(self) -> list[tuple[GameSpec, int]]:
        """Return each game with the bot's seat. Nothing in them tells one student from another."""
        conditions, games = self.conditions, []
        for deal in range(self.first, self.first + self.count):
            seats = [Attendee(conditions.opponent)] * conditions.players
            seats[conditions.seat(deal)] = Attendee("bot")
            spec = GameSpec(
                id=f"deal-{deal + 1}",
                game=conditions.game,
                options=conditions.options,
                seating=Seating(seats),
                secret=game_secret(self.secret, deal),
                started=datetime.now(UTC),
                time=conditions.time,
                rated=False,
            )
            games.append((spec, conditions.seat(deal)))
        return games
