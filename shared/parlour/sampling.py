"""Guessing at hidden cards, and playing a guess out."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Final, TypeAlias, TypeVar

from parlour.events import Event
from parlour.game import CHANCE, OVER, State
from parlour.moves import random_move

CardT = TypeVar("CardT")
Holders: TypeAlias = tuple[int, ...]
"""The hands that may hold a card. Cards with the same holders form a class."""

MAX_CONSTRAINED_CARDS: Final = 500
MAX_PARTIAL_DEALS: Final = 1_000_000


def deal_out(
    cards: Iterable[CardT],
    sizes: Sequence[int],
    may_hold: Callable[[int, CardT], bool],
    rng: Random,
) -> list[list[CardT]]:
    """Deal `cards` at random into hands of `sizes`, each card to a hand that may hold it.

    Every deal that meets the constraints is equally likely. `ValueError` is raised if there is
    none, and also if the deals are too many to count: that is, with more than 500 constrained
    cards, or more than a million different ways in which the hands can be partly filled.
    """
    open_hands = [hand for hand, size in enumerate(sizes) if size]
    classes: dict[Holders, list[CardT]] = {}
    for card in cards:
        holders = tuple(hand for hand in open_hands if may_hold(hand, card))
        classes.setdefault(holders, []).append(card)
    order = sorted(classes, key=lambda holders: (len(holders), holders))
    dealer = _dealer(tuple(sizes), tuple((holders, len(classes[holders])) for holders in order))
    ordered_cards = [card for holders in order for card in classes[holders]]
    return [[ordered_cards[index] for index in hand] for hand in dealer.deal(rng)]


class _Dealer:
    """Counts the deals that meet some constraints, and draws from them.

    Each hand is a row of slots. The cards take slots one by one, and a card chooses in proportion
    to the number of ways in which the deal can then be finished. Hands that the remaining cards
    cannot tell apart put their free slots in one pool, which keeps the counting small.
    """

    def __init__(self, sizes: tuple[int, ...], classes: Sequence[tuple[Holders, int]]) -> None:
        self._sizes = sizes
        self._pools: list[Holders] = []
        """For each card, the pools that may take it. A pool has the number of its first hand."""
        self._merges: dict[int, list[tuple[int, int]]] = {}
        """For a card, the pairs of pools that are joined just before it is placed."""
        self._last_class = 0
        """The first card of the last class, which takes whatever slots are left."""
        self._counts: dict[tuple[int, ...], int] = {}
        pools = list(range(len(sizes)))
        for number, (holders, count) in enumerate(classes):
            self._last_class = len(self._pools)
            first_alike: dict[tuple[bool, ...], int] = {}
            merges = self._merges[self._last_class] = []
            for pool in pools:
                rights = tuple(pool in later for later, _ in classes[number:])
                if (other := first_alike.setdefault(rights, pool)) != pool:
                    merges.append((pool, other))
            pools = list(first_alike.values())
            self._pools += [tuple(pool for pool in pools if pool in holders)] * count
        if self._last_class > MAX_CONSTRAINED_CARDS:
            raise ValueError(f"more than {MAX_CONSTRAINED_CARDS} cards are constrained")
        is_whole = len(self._pools) == sum(sizes) and min(sizes, default=0) >= 0
        if not is_whole or (classes and not self._ways(0, list(sizes))):
            raise ValueError("no deal meets these constraints")

    def deal(self, rng: Random) -> list[list[int]]:
        """Return each hand as the indices of its cards."""
        hands = [[0] * size for size in self._sizes]
        slots = [[(hand, place) for place in range(len(hand))] for hand in hands]
        for card, pools in enumerate(self._pools):
            for pool, other in self._merges.get(card, ()):
                slots[other] += slots[pool]
                slots[pool] = []
            free = slots[pools[0] if len(pools) == 1 else self._choose_pool(card, slots, rng)]
            hand, place = free.pop(rng.randrange(len(free)))
            hand[place] = card
        return hands

    def _choose_pool(self, card: int, slots: Sequence[Sequence[object]], rng: Random) -> int:
        room = [len(free) for free in slots]
        choice = rng.randrange(self._ways(card, room.copy()))
        for pool in self._pools[card]:
            if room[pool]:
                rest = room.copy()
                rest[pool] -= 1
                choice -= room[pool] * self._ways(card + 1, rest)
                if choice < 0:
                    break
        return pool

    def _ways(self, card: int, room: list[int]) -> int:
        """Count the ways to place the cards from this one up to the last class. Changes `room`."""
        for pool, other in self._merges.get(card, ()):
            room[other] += room[pool]
            room[pool] = 0
        if card == self._last_class:
            return int(sum(room[pool] for pool in self._pools[card]) == sum(room))
        key = tuple(room)  # its sum tells which card is next
        if key not in self._counts:
            if len(self._counts) >= MAX_PARTIAL_DEALS:
                raise ValueError("these constraints allow too many partial deals to count")
            total = 0
            for pool in self._pools[card]:
                if room[pool]:
                    rest = room.copy()
                    rest[pool] -= 1
                    total += room[pool] * self._ways(card + 1, rest)
            self._counts[key] = total
        return self._counts[key]


# A search draws many deals under the same constraints, so the counts are kept.
_dealer: Final = lru_cache(maxsize=8)(_Dealer)


def play_out(
    state: State,
    rng: Random,
    *,
    policy: Callable[[State, Random], str] | None = None,
    until: Callable[[State], bool] | None = None,
) -> list[Event]:
    """Play `state` to its end, or until `until(state)` is true, and return the events.

    `policy` makes every seat's moves. Without it, they are random.
    """
    events: list[Event] = []
    while state.actor != OVER and not (until and until(state)):
        if state.actor == CHANCE:
            events += state.resolve(state.draw(lambda _: rng))
        else:
            events += state.play(policy(state, rng) if policy else random_move(state.legal(), rng))
    return events
