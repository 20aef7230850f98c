"""Simple bots for Guillotine and Dominoes, as in
`tests/support/games/rivals/dominoes.py?style=miser`."""

from parlour_dominoes.rules.cards import HAND, NATURAL_ORDER, TRICK_ORDER, suit_of


def play(turn, style="miser"):
    view, cards = turn.view, [move for move in turn.moves if move in NATURAL_ORDER]
    if view.contract is None:
        is_strong = sum(TRICK_ORDER[card] % HAND for card in view.hand) > 30
        return turn.moves[0 if is_strong else -1]
    in_dominoes, in_tricks = STYLES[style]
    merit = in_dominoes if view.contract == "dominoes" else in_tricks
    return max(cards, key=lambda card: merit(card, view), default="pass")


def _outermost(card, view):
    """It opens the least for the others."""
    return abs(NATURAL_ORDER[card] % HAND - 3.5)


def _longest(card, view):
    return sum(suit_of(held) == suit_of(card) for held in view.hand)


def _towards_own(card, view):
    """It leads to the card in hand that is furthest off."""
    own = (held for held in view.hand if suit_of(held) == suit_of(card))
    return max(abs(NATURAL_ORDER[held] - NATURAL_ORDER[card]) for held in own)


def _lowest(card, view):
    return TRICK_ORDER[card] % HAND * (1 if view.contract == "parliament" else -1)


def _highest_safe(card, view):
    """The highest card that cannot win the trick, or else the lowest."""
    led = [it for it in view.trick if suit_of(it) == suit_of(view.trick[0])]
    loses = any(suit_of(it) != suit_of(card) or TRICK_ORDER[it] > TRICK_ORDER[card] for it in led)
    if view.contract == "parliament":
        return -TRICK_ORDER[card] % HAND - HAND if loses else _lowest(card, view)
    return HAND + TRICK_ORDER[card] % HAND if loses else _lowest(card, view)


def _shortest(card, view):
    """It makes a void, and then ducks."""
    return _highest_safe(card, view) - 3 * _longest(card, view)


STYLES = {
    "miser": (_outermost, _lowest),
    "planner": (_towards_own, _highest_safe),
    "shaper": (_longest, _shortest),
}
