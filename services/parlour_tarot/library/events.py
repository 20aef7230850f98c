"""The events that a `TarotGame` is made of. Making one never fails: the game validates it.

A card is its name or its number. Players are numbered from 0, who bids and leads first.
"""

from collections.abc import Collection, Sequence
from random import Random
from typing import ClassVar, Self

import msgspec

from parlour_tarot.rules.cards import DECK
from parlour_tarot.rules.variant import PLAYERS, Variant


class GameEvent(msgspec.Struct, frozen=True):
    kind: ClassVar[int]
    """libtarot's number for the type of event."""
    step: ClassVar[str]
    """The step of the game at which it is taken."""


class SetupEvent(GameEvent, frozen=True):
    kind, step = 0, "setup"

    players: int
    with_call: bool = False
    lead_called_suit: bool = False
    equal_split: bool = False


class DealEvent(GameEvent, frozen=True):
    """Deals one player's hand, and leaves the others unknown. None means a spectator."""

    kind, step = 1, "deal"

    player: int | None
    cards: Sequence[str | int] = ()


class DealAllEvent(GameEvent, frozen=True):
    """The owner of each card, in the order of `DECK`. The dog comes after the last player."""

    kind, step = 2, "deal"

    owners: Sequence[int]

    @classmethod
    def of(cls, packets: Sequence[Collection[str]]) -> Self:
        """Make the event from the names of the cards in each hand, and then in the dog."""
        places = list(enumerate(packets))
        return cls(tuple(owner for card in DECK for owner, cards in places if card in cards))

    @classmethod
    def random(cls, players: int, seed: bytes | str | int) -> Self:
        """Deal at random from a seed. The deal may have a petit sec, which a game refuses."""
        if players not in PLAYERS:
            return cls(())
        return cls.of(Variant(players, with_call=False).shuffle(Random(seed)))


class BidEvent(GameEvent, frozen=True):
    kind, step = 3, "bids"

    bid: str


class DeclarationEvent(GameEvent, frozen=True):
    kind, step = 4, "declarations"

    slam: bool


class CallEvent(GameEvent, frozen=True):
    kind, step = 5, "call"

    card: str | int


class DogEvent(GameEvent, frozen=True):
    kind, step = 6, "dog"

    cards: Sequence[str | int]


class DiscardEvent(GameEvent, frozen=True):
    """The discard. If the taker's hand is unknown, give only the trumps shown, usually none."""

    kind, step = 7, "discard"

    cards: Sequence[str | int] = ()


class HandfulEvent(GameEvent, frozen=True):
    """A handful, shown just before a player's first card. An empty one may be left out."""

    kind, step = 8, "tricks"

    cards: Sequence[str | int] = ()


class CardEvent(GameEvent, frozen=True):
    kind, step = 9, "tricks"

    card: str | int
