"""The players' ranges, the board and the dead cards, checked and packed for the kernel."""

import struct
from collections.abc import Sequence
from typing import Final, NamedTuple

from parlour_poker._cards import DECK, Cards, card_name, parse_cards, parse_hand
from parlour_poker._ranges import LIGHTEST, Combo, parse_range

PLAYERS: Final = range(2, 10)
_COMBO: Final = struct.Struct("=III")


class Spot(NamedTuple):
    ranges: tuple[bytes, ...]
    """The narrowest first, so that a sample deals it while its cards are still there."""
    board: bytes
    dead: bytes
    players: tuple[int, ...]
    """Whose each range is."""

    @property
    def sizes(self) -> list[int]:
        """How many combos each range has."""
        return [len(packed) // _COMBO.size for packed in self.ranges]

    @property
    def combos(self) -> list[list[tuple[int, int, int]]]:
        """For each range, the higher card, the lower card and the weight of each combo."""
        return [list(_COMBO.iter_unpack(packed)) for packed in self.ranges]

    @property
    def to_come(self) -> int:
        return 5 - len(self.board)


def read_spot(hands: Sequence[Cards], board: Cards, dead: Cards) -> Spot:
    if isinstance(hands, str):
        raise ValueError("give the hands as a list, with an item for each player")
    if len(hands) not in PLAYERS:
        raise ValueError(f"2 to 9 hands are needed, not {len(hands)}")
    shown, gone = parse_cards(board), parse_cards(dead)
    if len(shown) not in (0, 3, 4, 5):
        raise ValueError(f"a board has 0, 3, 4 or 5 cards, not {len(shown)}")
    if 2 * len(hands) + 5 + len(gone) > len(DECK):
        raise ValueError(f"{len(gone)} dead cards leave too few to deal")
    ranges = [_read_range(hand) for hand in hands]
    held = [card for weights in ranges if len(weights) == 1 for card in next(iter(weights))]
    known = set(parse_cards([*shown, *gone, *held]))
    packed = tuple(_pack(weights, known if len(weights) > 1 else set()) for weights in ranges)
    if b"" in packed:
        player = packed.index(b"")
        blockers = known & {card for combo in ranges[player] for card in combo}
        names = " ".join(map(card_name, sorted(blockers)))
        raise ValueError(f"nothing is left of hand {player + 1} without {names}")
    players = tuple(sorted(range(len(packed)), key=lambda player: len(packed[player])))
    return Spot(tuple(packed[player] for player in players), bytes(shown), bytes(gone), players)


def _read_range(hand: Cards) -> dict[Combo, float]:
    if isinstance(hand, str):
        return parse_range(hand)
    cards = parse_hand(hand, 2)
    return {(max(cards), min(cards)): 1.0}


def _pack(weights: dict[Combo, float], known: set[int]) -> bytes:
    return b"".join(
        _COMBO.pack(first, second, round(weight / LIGHTEST))
        for (first, second), weight in weights.items()
        if first not in known and second not in known
    )
