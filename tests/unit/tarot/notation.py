"""Deals written as players write them."""

from contextlib import contextmanager
from random import Random

import pytest

from parlour import ParlourError
from parlour_tarot import DECK, TAROT, Dealt
from parlour_tarot.rules.cards import sort_cards


def cards(text):
    """Names, or runs in the order of the pack: `1T-5T EXC`."""
    runs = [word.split("-") for word in text.split()]
    return [card for run in runs for card in DECK[DECK.index(run[0]) : DECK.index(run[-1]) + 1]]


def packets(*hands, dog=""):
    """The hands and the dog, filled up with the other cards."""
    given = [*map(cards, hands), cards(dog)]
    dog_size = 3 if len(hands) == 5 else 6
    sizes = [(78 - dog_size) // len(hands)] * len(hands) + [dog_size]
    rest = [card for card in DECK if not any(card in packet for packet in given)]
    Random(0).shuffle(rest)
    return [
        sort_cards([*packet, *(rest.pop() for _ in range(size - len(packet)))])
        for packet, size in zip(given, sizes, strict=True)
    ]


@contextmanager
def refused(code):
    with pytest.raises(ParlourError) as refusal:
        yield refusal
    assert refusal.value.code == code


class Table:
    """A dealt game, with each seat's view."""

    def __init__(self, *hands, dog="", **options):
        options = {"deals": 1} | options
        self.players = len(hands)
        self.state, self.events = TAROT.new(self.players, **options), []
        self.views = [
            TAROT.observe(self.players, TAROT.read_options(options), seat)
            for seat in range(self.players)
        ]
        *dealt, aside = packets(*hands, dog=dog)
        self.see(self.state.resolve(Dealt(self.players - 1, tuple(dealt), aside)))

    def see(self, events):
        self.events += events
        for view in self.views:
            for event in events:
                view.see(TAROT.conceal(event, view.seat))

    def move(self, move):
        verb, _, rest = move.partition(" ")
        self.see(self.state.play(" ".join([verb, *cards(rest)])))
        return self

    def take(self, contract, taker=0, slam=None):
        for seat in range(self.players):
            self.move(contract if seat == taker else "pass")
        for seat in range(self.players):
            self.move("slam" if seat == slam else "no-slam")
        return self

    def play(self, text):
        for card in cards(text):
            if "no-handful" in self.state.legal():
                self.move("no-handful")
            self.move(card)
        return self

    def finish(self, last=""):
        """Everyone plays their highest card, and holds back those of `last`, in that order."""
        held = cards(last)
        while self.state.actor >= 0:
            moves = [move for move in self.state.legal() if isinstance(move, str)]
            self.move(min(reversed(moves), key=lambda it: held.index(it) if it in held else -1))
        return self.events[-1].reckoning
