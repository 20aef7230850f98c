import shutil
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest

from parlour_poker import equity, fit, parse_cards
from parlour_poker.bots.solver import _kernel, buckets, solution, strengths
from parlour_poker.bots.solver.buckets import BUCKETS, preflop_buckets
from parlour_poker.bots.solver.duel import HERO, RIVAL
from parlour_poker.bots.solver.solution import Problem
from parlour_poker.bots.solver.story import Story
from parlour_poker.bots.solver.strengths import HOLES, LEVELS, hole_number
from parlour_poker.bots.solver.tree import FOLD, FULL_DEAL, HALF_DEAL, ROW, SHOWDOWN, Tree, node
from tests.support.games.sanitizers import build, output, sanitized
from tests.support.shell import ROOT
from tests.unit.holdem.notation import Felt

BET_OR_CHECK = node(HERO, 0, node(SHOWDOWN, 1) + node(RIVAL, 0, node(FOLD, 1) + node(SHOWDOWN, 3)))
"""The pot is 2, and so is the bet."""
WORST, MIDDLE, BEST = 0, 8, 15
BET, CALL = 2, 4


def higher_wins(count):
    return np.sign(np.arange(count)[:, None] - np.arange(count))


def polar_problem(always_calls=0.0):
    """The hero has the best hand or the worst, and the rival one between."""
    ranges, habits = np.zeros((2, BUCKETS)), np.zeros((5, BUCKETS))
    ranges[HERO, [WORST, BEST]], ranges[RIVAL, MIDDLE], habits[CALL] = 0.5, 1, always_calls
    meetings, futures = np.ones((BUCKETS, BUCKETS)), np.zeros((BUCKETS, LEVELS))
    return Problem(BET_OR_CHECK, ranges, habits, meetings, higher_wins(BUCKETS), futures)


def test_it_finds_the_known_proportions_of_bluffs_and_calls():
    strategy, _ = solution.solve(polar_problem(), 2000)
    found = strategy[BET, BEST], strategy[BET, WORST], strategy[CALL, MIDDLE]
    assert found == pytest.approx((1, 0.5, 0.5), abs=0.02)


def test_it_does_not_bluff_those_who_mostly_call():
    strategy, values = solution.solve(polar_problem(always_calls=0.7), 500)
    assert (strategy[BET, BEST], strategy[BET, WORST]) == pytest.approx((1, 0), abs=0.01)
    assert values[BET, BEST] == pytest.approx(0.7 * 3 + 0.3 * 1, abs=0.02)


def value_of(problem, number, reach):
    """The hero's value at a node, if both players choose evenly wherever they have no habit."""
    kind, size, stake = ROW.unpack_from(problem.nodes, number * ROW.size)
    futures, is_current = problem.futures, len(reach) == BUCKETS
    if kind in (HERO, RIVAL):
        children = [number + 1]
        while True:
            end = children[-1] + ROW.unpack_from(problem.nodes, children[-1] * ROW.size)[1]
            if end == number + size:
                break
            children.append(end)
        fixed = problem.habits[children] if is_current else np.zeros((len(children), 1))
        chances = zip(children, fixed + (1 - fixed.sum(axis=0)) / len(children), strict=True)
        if kind == HERO:
            return sum(chance * value_of(problem, child, reach) for child, chance in chances)
        return sum(value_of(problem, child, chance * reach) for child, chance in chances)
    met = problem.meetings @ reach if is_current else np.full(len(reach), reach.sum())
    if kind == FOLD:
        return stake * met
    if len(reach) == LEVELS:
        return stake * higher_wins(LEVELS) @ reach
    if not is_current:
        deal = np.vstack([futures, np.eye(LEVELS)])
        return deal @ value_of(problem, number + 1, reach @ deal)
    value = stake * (problem.edges * problem.meetings) @ reach
    if kind != SHOWDOWN:
        deal = futures if kind == FULL_DEAL else np.hstack([np.eye(BUCKETS), futures]) / 2
        later = deal @ value_of(problem, number + 1, reach @ deal)
        later -= stake * futures @ higher_wins(LEVELS) @ (reach @ futures)
        value += later * met / reach.sum()
    return value


@pytest.mark.parametrize("moves", ["raise 6, call", "raise 6, call, check, check"])
def test_the_values_of_the_first_iteration_are_those_of_even_play(moves):
    felt, rng = Felt([60, 60]).play(moves), np.random.default_rng(1)
    tree = Tree(Story.of(felt.view(0)).duel, (5, 31))
    edges, meetings = rng.random((2, BUCKETS, BUCKETS))
    problem = Problem(
        tree.rows,
        rng.random((2, BUCKETS)) / BUCKETS,
        rng.random((len(tree.rows) // ROW.size, BUCKETS)) / 8,
        (meetings + meetings.T) / 2,
        edges - edges.T,
        rng.dirichlet(np.ones(LEVELS), BUCKETS),
    )
    _, values = solution.solve(problem, 1)
    for child in tree.decisions[()].children.values():
        expected = value_of(problem, child, problem.ranges[RIVAL])
        assert values[child] == pytest.approx(expected, abs=0.001)


def test_the_kernel_refuses_what_is_no_tree_and_arrays_of_other_sizes():
    def solve(nodes, width=BUCKETS):
        sizes = (2 * width, len(nodes) // ROW.size * BUCKETS, BUCKETS**2, BUCKETS**2)
        return _kernel.solve(nodes, *(bytes(4 * size) for size in (*sizes, BUCKETS * LEVELS)), 1)

    assert len(solve(BET_OR_CHECK)) == 2 * 5 * BUCKETS * 4
    deep = fold = node(FOLD, 0)
    for _ in range(60):
        deep = node(HERO, 0, deep)
    for nodes in (
        *(b"", node(HERO, 0), node(9, 0), BET_OR_CHECK[: -ROW.size], BET_OR_CHECK[ROW.size :]),
        *(deep, node(HERO, 0, 9 * fold), node(FULL_DEAL, 0, 2 * fold)),
        node(HALF_DEAL, 0, node(SHOWDOWN, 0)),
        node(FULL_DEAL, 0, node(HALF_DEAL, 0, fold)),
    ):
        with pytest.raises(ValueError, match="not of one round"):
            solve(nodes)
    with pytest.raises(ValueError, match="not of one round"):
        solve(BET_OR_CHECK, BUCKETS + 1)


def test_a_hole_s_number_is_its_place_in_the_list():
    assert [hole_number(two, one) for one, two in HOLES.tolist()] == [*range(len(HOLES))]


def test_aces_meet_aces_one_time_in_six():
    found = preflop_buckets()
    aces, kings = (found.of[hole_number(*parse_cards(each))] for each in ("AsAh", "KsKh"))
    assert found.meetings[aces, [aces, kings]] == pytest.approx([1 / 6, 1])


@pytest.mark.parametrize(
    ("one", "other"), [("AsAh", "KdKc"), ("AsKs", "7d7c"), ("Td9c", "As2h"), ("7s2h", "Qd8d")]
)
def test_the_fitted_table_is_near_the_exact_equity(one, other):
    table, kinds = buckets.preflop_table() / buckets.PREFLOP_SCALE, buckets.preflop_kinds()
    row, column = (kinds[hole_number(*parse_cards(it))] for it in (one, other))
    exact = equity([one, other]).equity[0]
    assert (1 + table[row, column]) / 2 == pytest.approx(exact, abs=0.025)


def test_a_hole_s_mean_place_on_a_turn_is_near_its_equity():
    rng = Random(1)
    for _ in range(5):
        one, two, *board = rng.sample(range(52), 6)
        found = strengths.strengths_on(tuple(board), 1, 0).means[hole_number(one, two)]
        exact = equity([[one, two], "22+,A2+,K2+,Q2+,J2+,T2+,92+,82+,72+,62+,52+,42+,32"], board)
        assert found / (2 * 1081) == pytest.approx(exact.equity[0], abs=0.03)


@pytest.mark.long
def test_the_script_makes_the_table_that_ships():
    shipped = np.load(Path(buckets.__file__).with_name(buckets.PREFLOP_FILE))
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
