"""Playing a deal out quickly with every hand open, which is how `search-1` judges a move."""

from random import Random

from parlour_tarot.cards import (
    EXCUSE,
    NO_SUIT,
    NUMBER,
    PETIT,
    PLAIN_SUITS,
    POINTS,
    SUIT,
    TRUMPS,
    Hand,
)
from parlour_tarot.deal import Deal
from parlour_tarot.scoring import Side


def play_open(deal: Deal, rng: Random) -> None:
    """From the first trick or later, to the end."""
    hands, sides = [hand for hand in deal.hands if hand], deal.sides()
    last_safe_trick = deal.variant.hand_size - 2
    while deal.step != "end":
        if deal.step == "handful":
            deal.show_handful(())
        cards = deal.playable
        if len(cards) == 1 or (cards[-1] == EXCUSE and len(deal.tricks) == last_safe_trick):
            deal.play(cards[-1])
        elif deal.trick.led == NO_SUIT:
            deal.play(_lead(deal, hands, sides, rng))
        else:
            deal.play(_follow(deal, hands, sides))


def _reach(hand: Hand, led: int) -> int:
    """The number of the best card that a hand can put on a trick."""
    cards = hand[led] or hand[TRUMPS]
    return NUMBER[cards[-1]] if cards else -1


def _lead(deal: Deal, hands: list[Hand], sides: list[Side], rng: Random) -> str:
    """Cash an honour that will stand; failing that, a low card of some suit."""
    hand, side = hands[deal.actor], sides[deal.actor]
    opponents = [other for seat, other in enumerate(hands) if sides[seat] != side]
    low = []
    for suit in PLAIN_SUITS:
        if cards := hand[suit]:
            top = cards[-1]
            if POINTS[top] > 1 and NUMBER[top] > max([_reach(it, suit) for it in opponents]):
                low = [top]
                break
            low += [cards[0]] * len(cards)
    if low and (card := low[int(rng.random() * len(low))]) in deal.playable:
        return card
    return hand[TRUMPS][-1] if hand[TRUMPS] else deal.playable[0]


def _follow(deal: Deal, hands: list[Hand], sides: list[Side]) -> str:
    """Feed a trick that is safe, take one that can be taken, and give little to the rest."""
    trick, cards, side, players = deal.trick, deal.playable, sides[deal.actor], len(hands)
    ours, theirs = (trick.best, -1) if sides[trick.winner] == side else (-1, trick.best)
    for step in range(1, players - len(trick.cards)):
        seat = (deal.actor + step) % players
        reach = _reach(hands[seat], trick.led)
        if sides[seat] == side:
            ours = max(ours, reach)
        else:
            theirs = max(theirs, reach)
    has_excuse = cards[-1] == EXCUSE
    if has_excuse:
        cards = cards[:-1]
    suit = SUIT[cards[0]]
    if suit == TRUMPS:
        if ours > theirs:
            return cards[0]
        for card in cards:
            if NUMBER[card] > theirs:
                return card
        return EXCUSE if has_excuse else cards[-1 if len(cards) == 1 else cards[0] == PETIT]
    if ours > theirs:
        return max(cards, key=POINTS.__getitem__)
    if suit == trick.led and NUMBER[cards[-1]] > theirs:
        return cards[-1]
    cheapest = min(cards, key=POINTS.__getitem__)
    return EXCUSE if has_excuse and POINTS[cheapest] > 2 else cheapest
