import shutil
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest

from parlour_poker import equity, fit, parse_cards
from parlour_poker.bots.solver import _kernel, solution, strengths
from parlour_poker.bots.solver.duel import DEAL, FOLD, HERO, RIVAL, SHOWDOWN, Tree
from parlour_poker.bots.solver.solution import Problem
from parlour_poker.bots.solver.story import Story
from parlour_poker.bots.solver.strengths import LEVELS, hole_number, preflop_buckets
from tests.support.games.sanitizers import build, output, sanitized
from tests.support.shell import ROOT
from tests.unit.holdem.notation import Felt

ORDER = np.arange(LEVELS, dtype=float)
BET_OR_CHECK = [
    (HERO, 5, 0, 0),
    (SHOWDOWN, 2, 1, 0),
    (RIVAL, 5, 0, 0),
    (FOLD, 4, 1, 0),
    (SHOWDOWN, 5, 3, 0),
]
"""The pot is 2, and so is the bet."""
WORST, MIDDLE, BEST = 0, 8, 15
BET, CALL = 2, 4


def polar_problem(always_calls=0.0):
    """The hero has the best hand or the worst, and the rival one between."""
    ranges, habitual = np.zeros((2, LEVELS)), np.zeros((5, LEVELS))
    ranges[HERO, [WORST, BEST]], ranges[RIVAL, MIDDLE] = 0.5, 1 - always_calls
    habitual[[1, CALL], MIDDLE] = always_calls
    edges = np.sign(ORDER[:, None] - ORDER)
    return Problem(BET_OR_CHECK, ranges, habitual, edges, np.eye(LEVELS))


def test_it_finds_the_known_proportions_of_bluffs_and_calls():
    strategy, _ = solution.solve(polar_problem(), 2000)
    found = strategy[BET, BEST], strategy[BET, WORST], strategy[CALL, MIDDLE]
    assert found == pytest.approx((1, 0.5, 0.5), abs=0.02)


def test_it_does_not_bluff_those_who_mostly_call():
    strategy, values = solution.solve(polar_problem(always_calls=0.7), 500)
    assert (strategy[BET, BEST], strategy[BET, WORST]) == pytest.approx((1, 0), abs=0.01)
    assert values[BET, BEST] == pytest.approx(0.7 * 3 + 0.3 * 1, abs=0.02)


def showdown(reach):
    """By level, how much of the rival's range is beaten, less how much of it is better."""
    return np.sign(ORDER[:, None] - ORDER) @ reach


def value_of(problem, strategy, node, reach, *, is_later=False):
    """The hero's value at a node, by bucket, if both play `strategy`."""
    kind, end, stake, _ = problem.nodes[node]
    if kind in (HERO, RIVAL):
        total, child = 0, node + 1
        while child < end:
            chance = strategy[child, : len(reach)]
            onward, weight = (reach, chance) if kind == HERO else (reach * chance, 1)
            total += weight * value_of(problem, strategy, child, onward, is_later=is_later)
            child = problem.nodes[child][1]
        return total
    whole = reach + problem.habitual[node, : len(reach)]
    if kind == FOLD:
        return np.full(len(reach), stake * whole.sum())
    value = stake * (showdown(whole) if is_later else problem.edges @ whole)
    if kind == DEAL:
        later = value_of(problem, strategy, node + 1, reach @ problem.futures, is_later=True)
        value += problem.futures @ (later - stake * showdown(whole @ problem.futures))
    return value


@pytest.mark.parametrize("buckets", [48, 51])
def test_the_values_are_those_of_the_strategy_that_it_finds(buckets):
    felt, rng = Felt([60, 60]).play("raise 6, call"), np.random.default_rng(1)
    rows = Tree(Story.of(felt.view(0)).duel, (5, 31)).rows
    edges = rng.random((buckets, buckets))
    problem = Problem(
        rows,
        rng.random((2, buckets)) / buckets,
        rng.random((len(rows), buckets)) / buckets,
        edges - edges.T,
        rng.dirichlet(np.ones(LEVELS), buckets),
    )
    strategy, values = solution.solve(problem, 3)
    assert values[0] == pytest.approx(
        value_of(problem, strategy, 0, problem.ranges[RIVAL]), abs=0.001
    )


def test_the_kernel_refuses_what_is_no_tree_and_arrays_of_other_sizes():
    def solve(rows, buckets=LEVELS):
        nodes = np.array(rows, dtype="i4, i4, f4, f4").tobytes()
        sizes = (2 * buckets, len(rows) * LEVELS, LEVELS**2, LEVELS**2)
        return _kernel.solve(nodes, *(bytes(4 * size) for size in sizes), 1)

    assert len(solve(BET_OR_CHECK)) == 2 * 5 * LEVELS * 4
    deep = [*[(HERO, 61, 0, 0)] * 60, (FOLD, 61, 0, 0)]
    for rows in ([], [(HERO, 1, 0, 0)], [(9, 1, 0, 0)], BET_OR_CHECK[:4], BET_OR_CHECK[1:], deep):
        with pytest.raises(ValueError, match="not of one round"):
            solve(rows)
    with pytest.raises(ValueError, match="not of one round"):
        solve(BET_OR_CHECK, LEVELS + 1)


@pytest.mark.parametrize(
    ("one", "other"), [("AsAh", "KdKc"), ("AsKs", "7d7c"), ("Td9c", "As2h"), ("7s2h", "Qd8d")]
)
def test_the_fitted_table_is_near_the_exact_equity(one, other):
    table = preflop_buckets()
    row, column = (table.of[hole_number(*parse_cards(it))] for it in (one, other))
    exact = equity([one, other]).equity[0]
    assert (1 + table.edges[row, column]) / 2 == pytest.approx(exact, abs=0.025)


def test_a_hole_s_mean_place_on_a_turn_is_near_its_equity():
    rng = Random(1)
    for _ in range(5):
        one, two, *board = rng.sample(range(52), 6)
        found = strengths.strengths_on(tuple(board), 1, 0).means[hole_number(one, two)]
        exact = equity([[one, two], "22+,A2+,K2+,Q2+,J2+,T2+,92+,82+,72+,62+,52+,42+,32"], board)
        assert found / (2 * 1081) == pytest.approx(exact.equity[0], abs=0.03)


@pytest.mark.long
def test_the_script_makes_the_table_that_ships():
    shipped = np.load(Path(strengths.__file__).with_name(strengths.PREFLOP_FILE))
    assert np.array_equal(fit.fit(), shipped)


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="it preloads GCC's libasan")
def test_the_kernel_passes_these_tests_under_the_sanitizers(tmp_path):
    shutil.copytree(ROOT / "services/parlour_poker", tmp_path / "parlour_poker")
    package = tmp_path / "parlour_poker/bots/solver"
    (package / "_kernel.abi3.so").unlink()
    built, environment = build(package), sanitized(tmp_path)
    where = "from parlour_poker.bots.solver import _kernel; print(_kernel.__file__)"
    assert output(sys.executable, "-c", where, **environment) == str(built)
    assert " passed" in output(sys.executable, "-m", "pytest", "-qs", __file__, **environment)
