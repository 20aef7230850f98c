"""Whether a deal can have an outcome, judged by the cards that each side must then have won.

A side's points are half a point for each of its cards, and four more for each oudler, and one to
four more for each picture. So this tries every number of tricks and every place of the oudlers,
and sees which pictures the rest of each side's cards have room for.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour_tarot.rules.bidding import WITH_DOG
from parlour_tarot.rules.cards import CARDS_OF, TRUMPS
from parlour_tarot.rules.scoring import HANDFULS, Bill, Outcome, Side, check_form, tally
from parlour_tarot.rules.variant import HANDFUL_SIZES, PLAYERS, Variant

SIDES: Final[tuple[Side, Side]] = ("attack", "defence")
PICTURES: Final = 16
SHOWABLE: Final = len(CARDS_OF[TRUMPS]) + 1
"""The number of cards that can be in a handful: the trumps and the Excuse."""


class Conditions(NamedTuple):
    """The parts of an outcome that limit the attack's points and oudlers."""

    players: int
    contract: str
    slam: Side | None
    petit_au_bout: Side | None
    unshown: int
    """How many of the trumps and the Excuse are in no handful."""


def score(outcome: Outcome, players: int | None = None) -> Bill:
    """Score a deal. If no deal can have this outcome, raise `ParlourError` with the reason.

    Without `players`, the outcome need only be possible at a table of some size.
    """
    check_form(outcome)
    if players is not None and players not in PLAYERS:
        raise ParlourError(ErrorCode.BAD_PLAYERS, f"Tarot is for 3 to 5 players, not {players}")
    sizes = [4, 3, 5] if players is None else [players]
    if all(fault_of(outcome, size) for size in sizes):
        # Explain it for four players, unless the outcome looks like one from a table of five.
        is_of_five = players is None and (outcome.points % 1 or len(outcome.handfuls) > 1)
        size = 5 if is_of_five else sizes[0]
        where = "" if players else f"no table can have this outcome; at {size} players, "
        raise ParlourError(ErrorCode.BAD_OUTCOME, f"{where}{fault_of(outcome, size)}")
    return tally(outcome)


def fault_of(outcome: Outcome, players: int) -> str | None:
    sizes = dict(zip(HANDFULS, HANDFUL_SIZES[players], strict=True))
    unshown = SHOWABLE - sum(sizes[size] for size in outcome.handfuls)
    slam, petit = outcome.slam_made, outcome.petit_au_bout
    if unshown < 0:
        return "the pack has too few trumps for these handfuls"
    if slam and petit not in (None, slam):
        return "petit au bout goes to the side that wins the last trick, as a slam does"
    conditions = Conditions(players, outcome.contract, slam, petit, min(unshown, 3))
    possible = attack_points(conditions)
    if outcome.points in possible[outcome.oudlers]:
        return None
    if not possible[outcome.oudlers]:
        return _fault_of_oudlers(outcome, conditions)
    if players == 4 and outcome.points % 1:
        return "at four players the points are whole; count the cards again in pairs"
    for side in () if slam else SIDES:
        if not fault_of(replace(outcome, slam_made=side), players):
            return f"this count needs the {side} to win every trick, and no slam is given as made"
    return _fault_of_points(outcome, conditions)


@cache
def attack_points(conditions: Conditions) -> tuple[frozenset[float], ...]:
    """Return the totals of points that the attack can have, for each number of oudlers."""
    variant, found = Variant(conditions.players, False), [set[float]() for _ in range(4)]
    tricks = variant.hand_size
    has_dog = conditions.contract != "garde-contre"
    for won in {"attack": [tricks], "defence": [0], None: range(1, tricks)}[conditions.slam]:
        cards = {"attack": won * variant.players, "defence": (tricks - won) * variant.players}
        cards["dog"] = variant.dog_size
        halves = (cards["attack"] + (cards["dog"] if has_dog else 0)) / 2
        for places, oudlers in _oudlers(conditions):
            ours, theirs, dog = (count - places.count(place) for place, count in cards.items())
            if min(ours, theirs) < 0:
                continue
            room, other_room = (ours + dog, theirs) if has_dog else (ours, theirs + dog)
            kings = ours if conditions.contract in WITH_DOG else room
            pictures = _pictures(max(0, PICTURES - other_room), min(room, PICTURES), min(kings, 4))
            found[oudlers].update(halves + 4 * oudlers + more for more in pictures)
    return tuple(map(frozenset, found))


def _oudlers(conditions: Conditions) -> Iterator[tuple[tuple[str, ...], int]]:
    """Where the Petit, the 21 and the Excuse can lie, and how many the attack then counts."""
    places = SIDES if conditions.contract in WITH_DOG else (*SIDES, "dog")
    ours = ("attack",) if conditions.contract == "garde-contre" else ("attack", "dog")
    for petit, top, excuse in product(places, repeat=3):
        lying = petit, top, excuse
        if conditions.petit_au_bout in (None, petit) and lying.count("dog") <= conditions.unshown:
            # An Excuse that was played may count for either side, whoever won its trick.
            for has_excuse in [excuse in ours] if excuse == "dog" else [False, True]:
                yield lying, (petit in ours) + (top in ours) + has_excuse


@cache
def _pictures(least: int, most: int, most_kings: int) -> set[int]:
    """Return the points that `least` to `most` pictures can add, beyond half a point each."""
    return {
        jacks + 2 * knights + 3 * queens + 4 * kings
        for jacks, knights, queens, kings in product(range(5), repeat=4)
        if least <= jacks + knights + queens + kings <= most and kings <= most_kings
    }


def _fault_of_oudlers(outcome: Outcome, conditions: Conditions) -> str:
    def is_possible(relaxed: Conditions) -> bool:
        return bool(attack_points(relaxed)[outcome.oudlers])

    if is_possible(conditions._replace(unshown=3)):
        reason = "these handfuls leave too few trumps for the oudlers that must lie in the dog"
    elif is_possible(conditions._replace(unshown=3, petit_au_bout=None)):
        reason = f"with petit au bout the {outcome.petit_au_bout} has won the Petit"
    else:
        reason = _what_a_slam_leaves(outcome)
    counts = [count for count, points in enumerate(attack_points(conditions)) if points]
    allowed = f"{counts[0]} {'or' if len(counts) == 2 else 'to'} {counts[-1]}"
    return f"{reason}, so the attack has {allowed} oudlers, not {outcome.oudlers}"


def _fault_of_points(outcome: Outcome, conditions: Conditions) -> str:
    points = attack_points(conditions)[outcome.oudlers]
    least, most = min(points), max(points)
    allowed = f"{least:g} points" if least == most else f"from {least:g} to {most:g} points"
    if least < outcome.points < most:
        below = max(each for each in points if each < outcome.points)
        above = min(each for each in points if each > outcome.points)
        allowed = f"{allowed}, such as {below:g} or {above:g}"
    reason = _what_a_slam_leaves(outcome) if outcome.slam_made else "each side has won a trick"
    return f"{reason}, so with these oudlers the attack has {allowed}, not {outcome.points:g}"


def _what_a_slam_leaves(outcome: Outcome) -> str:
    loser = "defence" if outcome.slam_made == "attack" else "attack"
    owner_of_dog = "defence" if outcome.contract == "garde-contre" else "attack"
    aside = "a discard without kings or oudlers" if outcome.contract in WITH_DOG else "the dog"
    left = f"{aside}, and the Excuse" if loser == owner_of_dog else "the Excuse"
    return f"a slam by the {outcome.slam_made} leaves the {loser} at most {left}"
