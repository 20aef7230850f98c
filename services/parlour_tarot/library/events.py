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
    """One player's hand, the others staying unknown. A spectator is None, with no cards."""

    kind, step = 1, "deal"

    player: int | None
    cards: Sequence[str | int] = ()


class DealAllEvent(GameEvent, frozen=True):
    """The owner of each card, in the order of `DECK`. The dog comes after the last player."""

    kind, step = 2, "deal"

    owners: Sequence[int]

    @classmethod
    def of(cls, packets: Sequence[Collection[str]]) -> Self:
        """From the names of the cards in each hand, and then in the dog."""
        places = list(enumerate(packets))
        return cls(tuple(owner for card in DECK for owner, cards in places if card in cards))

    @classmethod
    def random(cls, players: int, seed: bytes | str | int) -> Self:
        """The same deal for the same seed. It may have a petit sec, which a game refuses."""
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
    """If the taker's hand is unknown, only the trumps that are shown: usually none."""

    kind, step = 7, "discard"

    cards: Sequence[str | int] = ()


class HandfulEvent(GameEvent, frozen=True):
    """Just before a player's first card. With no cards it means none, and may be left out."""

    kind, step = 8, "tricks"

    cards: Sequence[str | int] = ()


class CardEvent(GameEvent, frozen=True):
    kind, step = 9, "tricks"

    card: str | int
