"""Simple hold'em bots in many styles, as in `tests/support/games/holdem_rivals.py?style=rock`."""

from parlour import Amount
from parlour_poker import hand_info, parse_cards

WEAK, FAIR, GOOD, GREAT = range(4)


def play(turn, style="station"):
    return STYLES[style](turn, _strength(turn.view))


def station(turn, _):
    """Calls everything."""
    return _call(turn)


def maniac(turn, _):
    """Moves all in with everything."""
    return _raise(turn, 1000)


def shover(turn, strength):
    """Moves all in with good cards, and gives up with the rest."""
    return _raise(turn, 1000) if strength >= GOOD else _call_up_to(turn, 0.35 * strength)


def waiter(turn, _):
    """Waits for a pair of tens or better, and moves all in with it."""
    one, other = (card[0] for card in turn.view.hand)
    return _raise(turn, 1000) if one == other and one in "TJQKA" else _call_up_to(turn, 0)


def needler(turn, strength):
    """Makes the least bet whenever it may open, and goes on against a raise if it has anything."""
    if strength == GREAT or _is_unraised(turn.view):
        return _raise(turn, float(strength == GREAT))
    return _call_up_to(turn, (0.2, 0.45, 0.7)[strength])


def bully(turn, strength):
    """Bets the pot whenever it may open, and believes those who bet."""
    if strength == GREAT or _is_unraised(turn.view):
        return _raise(turn, 1)
    return _call_up_to(turn, (0, 0.4, 0.7)[strength])


def rock(turn, strength):
    """Bets good cards, raises great ones, and never bluffs."""
    if strength == GREAT or (strength == GOOD and _is_unraised(turn.view)):
        return _raise(turn, 0.7)
    return _call_up_to(turn, (0, 0.45, 0.7)[strength])


def trapper(turn, strength):
    """Checks and calls with anything fair, and springs on the river or when it is bet into."""
    view = turn.view
    if (strength == GREAT and (view.to_call or view.street == "river")) and view.board:
        return _raise(turn, 1.5)
    return _call_up_to(turn, (0.25, 0.5, 0.8, 1)[strength])


def regular(turn, strength):
    """Opens most hands, bets good ones and a third of the rest, and now and then bluffs a raise."""
    view, luck = turn.view, turn.rng.random()
    if _is_unraised(view):
        bets = strength >= GOOD or luck < 0.33 or (strength == FAIR and not view.board)
    else:
        bets = strength == GREAT or luck < 0.06
    if bets:
        return _raise(turn, turn.rng.choice([0.5, 0.75, 1]))
    return _call_up_to(turn, (0.26, 0.5, 0.7)[strength])


def raiser(turn, strength):
    """Raises every first bet, with anything. Only a second raise makes it look at its cards."""
    raises = sum(moved.move.startswith("raise") for moved in turn.view.history[-1])
    if raises == 1 or strength == GREAT or (not raises and strength == GOOD):
        return _raise(turn, 0.75)
    return _call_up_to(turn, (0, 0.3, 0.7)[strength])


def overbettor(turn, strength):
    """Bets twice the pot with good cards, and with nothing one time in four."""
    bluffs = strength == WEAK and turn.rng.random() < 0.25
    if strength == GREAT or (_is_unraised(turn.view) and (strength == GOOD or bluffs)):
        return _raise(turn, 2)
    return _call_up_to(turn, (0.34, 0.5, 1)[strength])


STYLES = {
    style.__name__: style
    for style in (
        *(station, maniac, shover, waiter, needler, bully),
        *(rock, trapper, regular, raiser, overbettor),
    )
}


def _strength(view):
    low, high = sorted(card // 4 for card in parse_cards(view.hand))
    if not view.board:
        is_suited = view.hand[0][1] == view.hand[1][1]
        points = 2 * high + low + 2 * is_suited + (high - low == 1) + 14 * (high == low)
        return sum(points >= least for least in (20, 30, 36))
    made, top = hand_info(view.hand + view.board), max(parse_cards(view.board)) // 4
    paired = len(view.board) - len({card[0] for card in view.board})
    if made.group <= 7 - 2 * paired:
        return GREAT
    own = [rank for rank in made.ranks[: 1 + (made.group == 7)] if rank in (low, high)]
    if made.group < 9 and own:
        return GOOD if max(own) >= top or made.group <= 6 else FAIR
    suits = [card[1] for card in view.hand + view.board]
    return FAIR if view.street != "river" and max(map(suits.count, suits)) == 4 else WEAK


def _is_unraised(view):
    return not any(moved.move.startswith("raise") for moved in view.history[-1])


def _call(turn):
    return turn.moves[-1]


def _call_up_to(turn, part):
    """`part` is of the pot, which holds the bet."""
    return _call(turn) if turn.view.to_call <= part * turn.view.pot else "fold"


def _raise(turn, part):
    view, offer = turn.view, turn.legal[-1]
    if not isinstance(offer, Amount):
        return _call(turn)
    amount = max(view.bets) + round(part * (view.pot + view.to_call))
    return offer.move(max(offer.least, min(amount, offer.most)))
