"""Each player's share of the pot in hold'em or Omaha, if all go to the showdown."""

import math
import os
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Final, NamedTuple

from parlour_poker.evaluator.backend import kernel
from parlour_poker.evaluator.cards import Cards
from parlour_poker.evaluator.spot import OmahaSpot, Spot, read_spot

SAMPLES: Final = 1_000_000
MAX_SAMPLES: Final = 10**9

# Work is counted in steps, each of which takes roughly a nanosecond.
QUICK: Final = 10**9
MAX_STEPS: Final = 10**12
_STEPS_OF_A_PART: Final = 5 * 10**6
_MAX_PARTS: Final = 1024
_STEPS_OF_A_RUNOUT: Final = {0: 25, 1: 75, 2: 250, 5: 100_000}
"""The steps for one player, by the number of cards to come."""
_STEPS_OF_A_SWEPT_COMBO: Final = 10
_STEPS_OF_A_SAMPLE: Final = 50
_STEPS_OF_AN_OMAHA_DEAL: Final = 10
"""This and the cost of a sample are also for one player."""

NO_DEAL: Final = "no deal was found in which the ranges share no card"


class Equity(NamedTuple):
    """The result of `equity`. Each tuple has a fraction for each player."""

    equity: tuple[float, ...]
    """The share of the pot."""
    win: tuple[float, ...]
    """How often the player takes all of it."""
    tie: tuple[float, ...]
    """How often the player splits it."""
    error: tuple[float, ...]
    """The standard error of `equity`."""
    exact: bool
    samples: int
    """The number of deals that were sampled, or 0 if the result is exact."""


class Plan(NamedTuple):
    """A calculation in parts, which may run in any order and on any thread."""

    work: Callable[[int], list[float]]
    parts: int
    steps: int
    players: tuple[int, ...]
    """The spot's order of players."""
    samples: int

    def weight(self, results: Sequence[list[float]]) -> float:
        """Return the total weight of all the deals."""
        return math.fsum(x for result in results for x in result[: 1 << len(self.players)])

    def conclude(self, results: Sequence[list[float]]) -> Equity:
        sums = [math.fsum(column) for column in zip(*results, strict=True)]
        sets = 1 << len(self.players)
        outcomes, squares = sums[:sets], sums[sets:]
        if not (total := math.fsum(outcomes)):
            raise ValueError(NO_DEAL)
        rows = []
        for player in range(len(self.players)):
            bit = 1 << self.players.index(player)
            shares = [1 / bits.bit_count() if bits & bit else 0 for bits in range(sets)]
            share = sum(x * weight for x, weight in zip(shares, outcomes, strict=True)) / total
            tie = sum(outcomes[bits] for bits in range(sets) if bits & bit and bits != bit)
            spread = sum((shares[bits] - share) ** 2 * x for bits, x in enumerate(squares))
            rows.append((share, outcomes[bit] / total, tie / total, math.sqrt(spread) / total))
        pot_shares, wins, ties, errors = zip(*rows, strict=True)
        return Equity(pot_shares, wins, ties, errors, not self.samples, self.samples)


def equity(
    hands: Sequence[Cards],
    board: Cards = (),
    dead: Cards = (),
    *,
    exact: bool | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    threads: int | None = None,
) -> Equity:
    """Work out each player's share of the pot, for 2 to 9 players.

    Each has two cards or a range, or in Omaha four cards, five cards or `random`. The result is
    exact where that is quick and sampled otherwise, unless `exact` says which. It does not depend
    on `threads`, which is all cores by default.
    """
    plan = make_plan(read_spot(hands, board, dead), exact, samples, seed)
    return plan.conclude(run([plan], threads)[0])


def run(plans: Sequence[Plan], threads: int | None) -> list[list[list[float]]]:
    """Run every part of every plan, and return the parts' results for each plan."""
    if threads is not None and threads < 1:
        raise ValueError(f"at least 1 thread is needed, not {threads}")
    if threads == 1 or sum(plan.steps for plan in plans) < _STEPS_OF_A_PART:
        return [[plan.work(part) for part in range(plan.parts)] for plan in plans]
    from concurrent.futures import ThreadPoolExecutor  # slow to import

    jobs = [(plan.work, part) for plan in plans for part in range(plan.parts)]
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        results = pool.map(lambda job: job[0](job[1]), jobs)
        return [list(islice(results, plan.parts)) for plan in plans]


def make_plan(spot: Spot | OmahaSpot, exact: bool | None, samples: int, seed: int) -> Plan:
    check_samples(samples)
    if exact is not False and is_exact((plan := exact_plan(spot)).steps, exact):
        return plan
    return sampling_plan(spot, samples, str(seed))


def check_samples(samples: int) -> None:
    if not 1 <= samples <= MAX_SAMPLES:
        raise ValueError(f"samples are 1 to {MAX_SAMPLES:,}, not {samples:,}")


def is_exact(steps: int, exact: bool | None) -> bool:
    """Decide whether to count every deal, given that doing so takes `steps` steps."""
    if exact and steps > MAX_STEPS:
        raise ValueError("these ranges are too wide for an exact answer; let it be sampled")
    return steps <= QUICK if exact is None else exact


def exact_plan(spot: Spot | OmahaSpot) -> Plan:
    if isinstance(spot, OmahaSpot):
        return _exact_omaha_plan(spot)
    sizes, method = spot.sizes, kernel.enumerate_deals
    if (pieces := math.prod(sizes)) > 1:
        pieces = pieces // kernel.count_symmetries(spot) + 1
    steps = pieces * len(sizes) * _STEPS_OF_A_RUNOUT[spot.to_come]
    if len(sizes) == 2 and spot.board:
        boards = math.comb(52 - len(spot.board) - len(spot.dead), spot.to_come)
        if (swept := boards * (sum(sizes) + 50) * _STEPS_OF_A_SWEPT_COMBO) < steps:
            method, steps, pieces = kernel.sweep_boards, swept, boards
    parts = _count_parts(steps, pieces)
    return Plan(lambda part: method(spot, part, parts), parts, steps, spot.players, 0)


def _exact_omaha_plan(spot: OmahaSpot) -> Plan:
    deals = spot.deals
    steps = deals * len(spot.holes) * _STEPS_OF_AN_OMAHA_DEAL
    parts = _count_parts(steps, deals)

    def work(part: int) -> list[float]:
        return kernel.enumerate_omaha(spot, deals * part // parts, deals * (part + 1) // parts)

    return Plan(work, parts, steps, spot.players, 0)


def sampling_plan(spot: Spot | OmahaSpot, samples: int, seed: str) -> Plan:
    steps = samples * len(spot.players) * _STEPS_OF_A_SAMPLE
    parts = _count_parts(steps, samples)

    def work(part: int) -> list[float]:
        from random import Random  # slow to import

        own_seed, count = Random(f"{seed} {part}").getrandbits(64), (samples + part) // parts
        if isinstance(spot, OmahaSpot):
            # Every deal weighs 1, so the list of squared weights repeats the list of weights.
            return 2 * kernel.sample_omaha(spot, own_seed, count)
        return kernel.sample_deals(spot, own_seed, count)

    return Plan(work, parts, steps, spot.players, samples)


def _count_parts(steps: int, pieces: int) -> int:
    return min(steps // _STEPS_OF_A_PART + 1, pieces, _MAX_PARTS)
