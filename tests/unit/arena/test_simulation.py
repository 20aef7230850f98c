"""Where the truth is known, the statistics keep their word."""

import numpy as np
import pytest

from parlour_arena.comparison import PairedTest
from parlour_arena.intervals import LEAST_SCATTER_OF_WINS, Sequential
from parlour_arena.schedule import Schedule
from tests.unit.arena.building import outcome, standings_of, terms

SIZES = [1, pytest.param(10, marks=pytest.mark.long)]
LEADS = {
    "normal": (lambda rng, size: rng.normal(10, 80, size), 10),
    "heavy tails": (lambda rng, size: 10 + 50 * rng.standard_t(3, size), 10),
    "mostly ties": (lambda rng, size: rng.choice([-20, 0, 20], size, p=[0.05, 0.9, 0.05]), 0),
    "lopsided": (lambda rng, size: rng.choice([-10, 30], size, p=[0.75, 0.25]), 0),
    "wins": (lambda rng, size: rng.choice([-1, 0, 1], size, p=[0.04, 0.32, 0.64]), 0.6),
}
SKEWED = "lopsided", "wins"


def tournament(method, skills, deals, rng):
    """Tarot-like zero-sum scores: a seat's luck, shared by all its tables, is most of the noise."""
    these = terms(len(skills), "tarot", method=method, deals=deals)
    schedule, outcomes = Schedule.of(these, str(rng.random())), []
    for deal in range(deals):
        luck = 60 * rng.standard_t(5, 4)
        for table, seats in enumerate(schedule.tables(deal)):
            raw = skills[list(seats)] + luck + rng.normal(0, 40, 4)
            outcomes.append(outcome(deal, table, seats, (raw - raw.mean()).tolist()))
    return standings_of(these, outcomes).rows


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("method", ["duplicate", "rotation"])
def test_intervals_cover_the_truth_95_times_in_100(method, size):
    rng, skills = np.random.default_rng(1), np.linspace(-15, 15, 8)
    truths = {f"e{n}": 3 / 4 * 8 / 7 * skill for n, skill in enumerate(skills)}
    covered = [
        row.interval[0] <= truths[row.name] <= row.interval[1]
        for _ in range(60 * size)
        for row in tournament(method, skills, 40, rng)
    ]
    print(f"{method}: {np.mean(covered):.1%} of {len(covered)}")
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03 if size == 1 else 0.015)


@pytest.mark.long
def test_a_field_of_equals_is_split_in_at_most_5_tournaments_of_100():
    rng = np.random.default_rng(1)
    fields = [tournament("duplicate", np.zeros(12), 40, rng) for _ in range(1000)]
    split = np.mean([any(row.places != (1, 12) for row in field) for field in fields])
    print(f"split: {split:.1%}")
    assert split <= 0.05


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", LEADS)
def test_a_sequential_interval_hardly_ever_leaves_the_truth_however_often_it_is_read(kind, size):
    rng, (draw, truth) = np.random.default_rng(1), LEADS[kind]

    def ever_misses():
        lead = Sequential(LEAST_SCATTER_OF_WINS * (kind == "wins"))
        for value in draw(rng, 300 if size == 1 else 1000).tolist():
            lead.add(value)
            if (interval := lead.interval) and not interval[0] <= truth <= interval[1]:
                return True
        return False

    missed = np.mean([ever_misses() for _ in range(300 * size)])
    print(f"{kind}: {missed:.1%}")
    assert missed <= (0.065 if kind in SKEWED else 0.05)


def duel(edge, deals, rng):
    """Of Tarot-like scores, in which A is the better by `edge`."""
    judge = PairedTest(terms(2, "tarot"))
    for deal, (luck, *noise) in enumerate((40 * rng.standard_t(4, (deals, 3))).tolist()):
        for table, seats in enumerate([(0, 1, None, None), (1, 0, None, None)]):
            lead = 2 * luck + noise[table] + edge * (1 - 2 * table)
            judge.add(outcome(deal, table, seats, [lead / 2, -lead / 2, 0, 0]))
        if judge.verdict != "undecided":
            break
    return judge.comparison()


@pytest.mark.long
def test_equal_bots_are_called_different_at_most_5_times_in_100():
    rng = np.random.default_rng(1)
    wrong = np.mean([duel(0, 1000, rng).verdict != "undecided" for _ in range(1000)])
    print(f"equal bots called different: {wrong:.1%}")
    assert wrong <= 0.05


@pytest.mark.parametrize(("edge", "verdict"), [(10, "a"), (-10, "b")])
def test_a_real_edge_is_found_and_the_interval_at_the_stop_holds_it(edge, verdict):
    rng = np.random.default_rng(1)
    results = [duel(edge, 1000, rng) for _ in range(40)]
    assert {result.verdict for result in results} == {verdict}
    assert np.mean([it.interval[0] <= edge <= it.interval[1] for it in results]) >= 0.95
