"""The equity of each hand within one player's range."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

from parlour_poker.evaluator.cards import Cards
from parlour_poker.evaluator.equity import (
    NO_DEAL,
    check_samples,
    exact_plan,
    is_exact,
    run,
    sampling_plan,
)
from parlour_poker.evaluator.portable.symmetries import find_symmetries
from parlour_poker.evaluator.ranges import Combo
from parlour_poker.evaluator.spot import OmahaSpot, read_spot

RANGE_SAMPLES: Final = 10_000_000
_LEAST_SAMPLES: Final = 100
"""Each hand gets at least this many samples, or its standard error would mean little."""


class HandEquity(NamedTuple):
    """The fractions of `Equity`, for one hand of a range."""

    equity: float
    win: float
    tie: float
    error: float
    frequency: float
    """How often the player holds it, given the weights and the cards that the others need."""
    exact: bool


def equity_by_hand(
    hands: Sequence[Cards],
    board: Cards = (),
    dead: Cards = (),
    *,
    player: int = 0,
    exact: bool | None = None,
    samples: int = RANGE_SAMPLES,
    seed: int = 0,
    threads: int | None = None,
) -> dict[Combo, HandEquity]:
    """Work out the equity of each pair of cards in the hold'em range `hands[player]`.

    The arguments are those of `equity`. The samples are shared out among the pairs.
    """
    spot = read_spot(hands, board, dead)
    if isinstance(spot, OmahaSpot):
        raise ValueError("only a range of hold'em has an equity for each hand")
    if player not in range(len(hands)):
        raise ValueError(f"the players are 0 to {len(hands) - 1}, not {player}")
    check_samples(samples)
    # Hands that differ by an exchange of suits which leaves the spot as it is do equally well.
    exchanges, place = find_symmetries(spot), spot.players.index(player)
    alike: dict[int, list[tuple[int, int, int]]] = {}
    for combo in spot.combos[place]:
        least = min(bits[combo[0]] | bits[combo[1]] for bits in exchanges)
        alike.setdefault(least, []).append(combo)
    spots = [spot.holding(place, combos[0]) for combos in alike.values()]
    plans = [] if exact is False else [exact_plan(each) for each in spots]
    if not is_exact(sum(plan.steps for plan in plans), exact):
        count = max(_LEAST_SAMPLES, samples // len(spots))
        plans = [sampling_plan(each, count, f"{seed} {at}") for at, each in enumerate(spots)]
    found: dict[Combo, HandEquity] = {}
    for combos, plan, results in zip(alike.values(), plans, run(plans, threads), strict=True):
        if weight := plan.weight(results):
            result = plan.conclude(results)
            equity, win, tie, error = (column[player] for column in result[:4])
            hand = HandEquity(equity, win, tie, error, weight, result.exact)
            found |= {(first, second): hand for first, second, _ in combos}
    if not (total := math.fsum(hand.frequency for hand in found.values())):
        raise ValueError(NO_DEAL)
    return {
        combo: hand._replace(frequency=hand.frequency / total)
        for combo, hand in sorted(found.items(), reverse=True)
    }
