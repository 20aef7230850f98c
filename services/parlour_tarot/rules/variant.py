"""What is settled before the cards are dealt, and the dealing."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from random import Random
from typing import Final

from parlour import IllegalMove
from parlour_tarot.rules.cards import CARDS_OF, DECK, EXCUSE, NUMBER, PETIT, TRUMPS, sort_cards

PLAYERS: Final = range(3, 6)
HANDFUL_SIZES: Final = {3: (13, 15, 18), 4: (10, 13, 15), 5: (8, 10, 13)}
"""The trumps in a simple, a double and a triple handful, by the number of players."""
PETIT_GUARDS: Final = frozenset((*CARDS_OF[TRUMPS], EXCUSE)) - {PETIT}


@dataclass(frozen=True)
class Variant:
    players: int
    with_call: bool
    lead_called_suit: bool = False
    equal_split: bool = False

    @cached_property
    def dog_size(self) -> int:
        return 3 if self.players == 5 else 6

    @cached_property
    def hand_size(self) -> int:
        return (len(DECK) - self.dog_size) // self.players

    @cached_property
    def handful_sizes(self) -> tuple[int, int, int]:
        return HANDFUL_SIZES[self.players]

    def shuffle(self, rng: Random) -> list[tuple[str, ...]]:
        """The packets of a random deal: a hand for each seat, and then the dog."""
        # Sorting by random keys is quicker than `rng.shuffle`, which playouts feel.
        keys, size = [rng.random() for _ in DECK], self.hand_size
        order = sorted(range(len(DECK)), key=keys.__getitem__)
        packets = (sorted(order[start : start + size]) for start in range(0, len(DECK), size))
        return [itemgetter(*numbers)(DECK) for numbers in packets]

    def packets(self, owners: Collection[int]) -> list[tuple[str, ...]]:
        """Make the packets from each card's owner. The dog is numbered after the last player."""
        if len(owners) != len(DECK):
            raise IllegalMove("bad-deal", f"A deal has 78 cards, not {len(owners)}.")
        return [
            tuple(card for card, owner in zip(DECK, owners, strict=True) if owner == place)
            for place in range(self.players + 1)
        ]

    def check_seat(self, seat: int) -> None:
        if type(seat) is not int or not 0 <= seat < self.players:
            raise IllegalMove("bad-player", f"The seats are 0 to {self.players - 1}.")

    def check_packets(self, packets: Sequence[Collection[str]]) -> None:
        sizes = [len(packet) for packet in packets]
        if sizes != [self.hand_size] * self.players + [self.dog_size]:
            raise IllegalMove(
                "bad-deal",
                f"A deal gives {self.hand_size} cards to each of {self.players} players and "
                f"{self.dog_size} to the dog, not {', '.join(map(str, sizes[:10]))}.",
            )
        if missing := set(NUMBER).difference(*packets):
            raise IllegalMove(
                "bad-deal",
                f"A deal has every card once, and this one lacks {' '.join(sort_cards(missing))}.",
            )


def is_petit_sec(hand: Collection[str]) -> bool:
    """Whether the hand has the Petit with no other trump and no Excuse, which voids the deal."""
    return PETIT in hand and PETIT_GUARDS.isdisjoint(hand)


def check_petit_sec(hands: Iterable[Collection[str]]) -> None:
    if any(map(is_petit_sec, hands)):
        raise IllegalMove("petit-sec", "The Petit with no other trump or Excuse voids the deal.")
