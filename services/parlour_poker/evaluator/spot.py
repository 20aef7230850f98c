"""The players' ranges, the board and the dead cards, checked and packed for the kernel."""

import math
import struct
from collections.abc import Sequence
from typing import Final, NamedTuple, Self

from parlour_poker.evaluator.cards import DECK, Cards, card_name, parse_cards, parse_hand
from parlour_poker.evaluator.omaha_hands import omaha_holes
from parlour_poker.evaluator.range_text import LIGHTEST
from parlour_poker.evaluator.ranges import Combo, parse_range

PLAYERS: Final = range(2, 10)
_COMBO: Final = struct.Struct("=III")


class Spot(NamedTuple):
    ranges: tuple[bytes, ...]
    """The narrowest range comes first, so that it is dealt before others take its cards."""
    board: bytes
    dead: bytes
    players: tuple[int, ...]
    """The player whom each range belongs to."""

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

    def holding(self, place: int, combo: tuple[int, int, int]) -> Self:
        """Return the spot with the range at `place` narrowed to one combo."""
        ranges, players = list(self.ranges), list(self.players)
        del ranges[place]
        players.insert(0, players.pop(place))
        return self._replace(ranges=(_COMBO.pack(*combo), *ranges), players=tuple(players))


class OmahaSpot(NamedTuple):
    holes: tuple[bytes, ...]
    """Each player's cards, which are empty for `random`."""
    board: bytes
    dead: bytes
    size: int
    """The number of hole cards that each player has."""

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(range(len(self.holes)))

    @property
    def deck(self) -> list[int]:
        known = b"".join((*self.holes, self.board, self.dead))
        return [card for card in DECK if card not in known]

    @property
    def lacking(self) -> list[int]:
        """How many cards are to be dealt to the board, and then to each player."""
        return [5 - len(self.board), *(self.size - len(hole) for hole in self.holes)]

    @property
    def deals(self) -> int:
        orders = math.perm(len(self.deck), sum(self.lacking))
        return orders // math.prod(map(math.factorial, self.lacking))


def read_spot(hands: Sequence[Cards], board: Cards, dead: Cards) -> Spot | OmahaSpot:
    if isinstance(hands, str):
        raise ValueError("give the hands as a list, with an item for each player")
    if len(hands) not in PLAYERS:
        raise ValueError(f"2 to 9 hands are needed, not {len(hands)}")
    shown, gone = parse_cards(board), parse_cards(dead)
    if len(shown) not in (0, 3, 4, 5):
        raise ValueError(f"a board has 0, 3, 4 or 5 cards, not {len(shown)}")
    given = [hand if isinstance(hand, str) else parse_cards(hand) for hand in hands]
    holes = omaha_holes(given)
    size = max(map(len, holes)) if holes else 2
    if size * len(hands) + 5 + len(gone) > len(DECK):
        raise ValueError(f"{len(gone)} dead cards leave too few to deal")
    if holes:
        parse_cards([*shown, *gone, *(card for hole in holes for card in hole)])
        return OmahaSpot(tuple(map(bytes, holes)), bytes(shown), bytes(gone), size)
    return _holdem_spot([_read_range(hand) for hand in given], shown, gone)


def _holdem_spot(ranges: list[dict[Combo, float]], shown: list[int], gone: list[int]) -> Spot:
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
