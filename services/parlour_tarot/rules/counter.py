"""Works out where the unseen cards can be, from the cards that have been seen."""

import collections
from collections.abc import Iterable
from functools import cache, lru_cache

from parlour_tarot.rules.bidding import NEEDED_TO_CALL
from parlour_tarot.rules.cards import CARDS_OF, DECK, EXCUSE, SUIT, SUIT_LETTERS, TRUMPS, cards_in
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.discard import FREELY_DISCARDED, shown_part
from parlour_tarot.rules.tricks import Revelation, Trick


@lru_cache(maxsize=4096)  # every seat asks about the same tricks at every turn
def _revelations(cards: tuple[str, ...]) -> list[tuple[int, Revelation]]:
    """List what the cards of a trick show, each with its place in the trick."""
    trick, found = Trick.led_by(0), []
    for step, card in enumerate(cards):
        # A lead, or a plain card that follows suit, shows nothing.
        if trick.cards and not SUIT[card] == trick.led != TRUMPS:
            found.append((step, trick.reveals(card)))
        trick.add(step, card)
    return found


class Lacks:
    """What each seat's play has shown that it does not hold."""

    def __init__(self, deal: Deal) -> None:
        players = deal.variant.players
        self.voids: list[set[str]] = [set() for _ in range(players)]
        self.trump_ceilings = [len(CARDS_OF[TRUMPS])] * players
        for played in (*deal.tricks, deal.trick):
            for step, revealed in _revelations(tuple(played.cards)):
                self._note((played.leader + step) % players, revealed)

    def _note(self, seat: int, revealed: Revelation) -> None:
        if revealed.cannot_follow and revealed.lead_suit:
            self.voids[seat].add(revealed.lead_suit)
        if revealed.has_no_trump:
            self.voids[seat].add("T")
            self.trump_ceilings[seat] = 0
        elif revealed.cannot_overtrump and revealed.max_trump:
            self.trump_ceilings[seat] = min(self.trump_ceilings[seat], revealed.max_trump - 1)


@cache
def _groups_with(places: int, groups: int) -> list[int]:
    return [group for group in range(groups) if not places & ~group]


class Counter:
    """Where the unplayed cards can be. It does not follow later changes to the deal.

    A place is a seat, or `aside`: the dog and, once that is picked up, the discard.
    """

    def __init__(self, deal: Deal) -> None:
        players, variant, lacks = deal.variant.players, deal.variant, Lacks(deal)
        self.aside = players
        self.sizes = [variant.hand_size] * players + [variant.dog_size]
        """The number of cards in each place."""
        self.voids = lacks.voids
        """The suits that each seat has failed to play: `H`, `C`, `D`, `S` or `T`."""
        self.trump_ceilings = lacks.trump_ceilings
        """The highest trump that each seat can still hold, or 0 if it has none."""
        self._places = dict.fromkeys(DECK, (2 << players) - 1)
        """For each unplayed card, a bit for each place where it can be."""
        self._count_tricks(deal)
        self._count_hands(deal)
        self._count_dog(deal)
        self._count_handfuls(deal)
        self._eliminate()

    @property
    def unplayed(self) -> list[str]:
        return list(self._places)

    def may_hold(self, place: int, card: str) -> bool:
        return bool(self._places.get(card, 0) >> place & 1)

    def places(self, card: str) -> list[int]:
        """List the places where a card can be. The list is empty once the card is played."""
        return [place for place in range(len(self.sizes)) if self.may_hold(place, card)]

    def chances(self) -> dict[str, list[float]]:
        """For each unplayed card, estimate the chance of each place from the room that it has."""
        shares = {}
        for places in set(self._places.values()):
            room = [size if places >> place & 1 else 0 for place, size in enumerate(self.sizes)]
            total = sum(room)
            shares[places] = [size / total for size in room]
        return {card: shares[places] for card, places in self._places.items()}

    def known(self, place: int) -> list[str]:
        """List the cards that must be in this place."""
        return [card for card, places in self._places.items() if places == 1 << place]

    def _count_tricks(self, deal: Deal) -> None:
        for trick in (*deal.tricks, deal.trick):
            for card in trick.cards:
                del self._places[card]
        for seat in range(self.aside):
            self.sizes[seat] -= len(deal.tricks)
        for seat, _ in deal.trick.plays(self.aside):
            self.sizes[seat] -= 1
        for seat, voids in enumerate(self.voids):
            self._exclude(seat, CARDS_OF[TRUMPS][self.trump_ceilings[seat] :])
            for suit in voids:
                self._exclude(seat, CARDS_OF[SUIT_LETTERS.index(suit)])

    def _count_hands(self, deal: Deal) -> None:
        for seat, hand in enumerate(deal.hands):
            if hand:
                self._confine(cards_in(hand), seat)

    def _count_dog(self, deal: Deal) -> None:
        needed = NEEDED_TO_CALL[deal.called] if deal.called else ()
        if deal.taker is None or not deal.dog_shown:
            self._confine(deal.dog or (), self.aside)
            if deal.taker is not None:
                self._confine(needed, deal.taker)
            return
        self._confine((*needed, *(deal.dog or ())), deal.taker, self.aside)
        if deal.step == "discard":
            self.sizes[deal.taker] += self.sizes[self.aside]
            self.sizes[self.aside] = 0
            return
        self._confine(deal.discarded, self.aside)
        self._exclude(self.aside, set(DECK).difference(FREELY_DISCARDED, deal.discarded))
        if shown_part(deal.discarded):
            self._exclude(deal.taker, FREELY_DISCARDED)

    def _count_handfuls(self, deal: Deal) -> None:
        for seat, shown in enumerate(deal.handfuls):
            self._confine(set(shown).difference(deal.discarded), seat)
            if EXCUSE in shown:
                self._exclude(seat, set(CARDS_OF[TRUMPS]).difference(shown))

    def _eliminate(self) -> None:
        """Rule out places that are already filled by cards which can go nowhere else.

        By Hall's theorem, every place that this leaves to a card occurs in some deal.
        """
        counts = collections.Counter(self._places.values())
        spare = [0]  # for each group of places, its room less the cards that must be in it
        for size in self.sizes:
            spare += [room + size for room in spare]
        for places, count in counts.items():
            for group in _groups_with(places, len(spare)):
                spare[group] -= count
        narrowed = {places: places for places in counts}
        for group in (group for group, room in enumerate(spare) if not room):
            for places in counts:
                if places & ~group:
                    narrowed[places] &= ~group
        self._places = {card: narrowed[places] for card, places in self._places.items()}

    def _confine(self, cards: Iterable[str], *places: int) -> None:
        self._restrict(cards, sum(1 << place for place in places))

    def _exclude(self, place: int, cards: Iterable[str]) -> None:
        self._restrict(cards, ~(1 << place))

    def _restrict(self, cards: Iterable[str], allowed: int) -> None:
        for card in cards:
            if card in self._places:
                self._places[card] &= allowed
