"""Where the truth is known, the statistics keep their word."""

from math import sqrt

import numpy as np
import pytest
from msgspec.structs import replace

from parlour._statistics.bounds import Bounds
from parlour._statistics.intervals import Samples
from parlour._statistics.sequential import Sequential
from parlour_arena.schedule.seating import Schedule
from parlour_arena.standings.comparison import PairedTest
from tests.unit.arena.building import outcome, rows, standings_of, terms
from tests.unit.arena.real_scores import PAIRS, played, terms_of

pytestmark = pytest.mark.timeout(900)

SIZES = [1, pytest.param(10, marks=pytest.mark.long)]
LEADS = {
    "normal": (lambda rng, size: rng.normal(10, 80, size), 10, Bounds(-1e4, 1e4, 100)),
    "heavy tails": (
        lambda rng, size: 10 + 50 * rng.standard_t(3, size),
        10,
        Bounds(-1e4, 1e4, 100),
    ),
    "mostly ties": (
        lambda rng, size: rng.choice([-20, 0, 20], size, p=[0.05, 0.9, 0.05]),
        0,
        Bounds(-20, 20, None),
    ),
    "lopsided": (
        lambda rng, size: rng.choice([-10, 30], size, p=[0.75, 0.25]),
        0,
        Bounds(-30, 30, None),
    ),
    "wins": (
        lambda rng, size: rng.choice([-1, 0, 1], size, p=[0.04, 0.32, 0.64]),
        0.6,
        Bounds(-1, 1, None),
    ),
    "a rare big loss": (
        lambda rng, size: rng.choice([2, -198], size, p=[0.98, 0.02]),
        -2,
        Bounds(-400, 400, None),
    ),
}


def at_most(share, runs, limit=0.05):
    """Within two standard errors of the simulation."""
    return share <= limit + 2 * sqrt(limit * (1 - limit) / runs)


def tournament(method, skills, deals, rng, crashes=0):
    """Tarot-like zero-sum scores: a seat's luck, shared by all its tables, is most of the noise."""
    these = terms(len(skills), "tarot", options={"deals": 1}, method=method, deals=deals)
    schedule, outcomes = Schedule.of(these, str(rng.random())), []
    for deal in range(deals):
        luck = 60 * rng.standard_t(5, 4)
        for table, seats in enumerate(schedule.tables(deal)):
            raw = skills[list(seats)] + luck + rng.normal(0, 40, 4)
            forfeits = {
                seat: "crash"
                for seat, it in enumerate(seats)
                if it in (2, 5) and rng.random() < crashes
            }
            outcomes.append(
                outcome(deal, table, seats, (raw - raw.mean()).tolist(), forfeits=forfeits)
            )
    return standings_of(these, outcomes).rows


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("crashes", [0, 0.15])
@pytest.mark.parametrize("method", ["duplicate", "rotation"])
def test_intervals_cover_the_truth_95_times_in_100_and_means_are_unbiased(method, crashes, size):
    rng, skills = np.random.default_rng(1), np.linspace(-15, 15, 8)
    truths = {f"e{n}": 3 / 4 * 8 / 7 * skill for n, skill in enumerate(skills)}
    for name in ("e2", "e5"):
        truths[name] += crashes * (-3018 - truths[name])
    found = [row for _ in range(60 * size) for row in tournament(method, skills, 40, rng, crashes)]
    covered = [row.interval[0] <= truths[row.name] <= row.interval[1] for row in found]
    errors = [row.mean - truths[row.name] for row in found if not row.forfeits]
    print(
        f"{method}, crashes {crashes}: {np.mean(covered):.1%} of {len(covered)}, bias "
        f"{np.mean(errors):.2f}"
    )
    assert np.mean(covered) >= 0.95
    assert abs(np.mean(errors)) < 3 * np.std(errors) / sqrt(len(errors))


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
    rng, (draw, truth, bounds) = np.random.default_rng(1), LEADS[kind]

    def ever_misses():
        lead = Sequential(bounds, [truth])
        for value in draw(rng, 300 if size == 1 else 1000).tolist():
            lead.add(value)
            if lead.rules_out(truth, 1) or lead.rules_out(truth, -1):
                low, high = lead.interval()
                assert not low < truth < high
                return True
        return False

    missed = np.mean([ever_misses() for _ in range(100 * size)])
    print(f"{kind}: {missed:.1%}")
    assert missed <= 0.05


@pytest.mark.parametrize("deals", [5, 30, 300])
@pytest.mark.parametrize("kind", LEADS)
def test_a_fixed_samples_interval_covers_the_truth_whatever_the_shape(kind, deals):
    draw, truth, bounds = LEADS[kind]
    low, high = (
        Samples(draw(np.random.default_rng(1), (4000, deals)).astype(float), bounds).intervals().T
    )
    assert at_most(np.mean((truth < low) | (high < truth)), 4000)


def real_leads(name, crashes, rng):
    """The lead on each real deal. With `crashes`, A forfeits that share of its games."""
    test = PairedTest(terms_of(name), is_fixed=True)
    for number, pair in enumerate(played(name) * (5 if crashes else 1)):
        for game in pair:
            forfeits = {game.seats.index(0): "crash"} if rng.random() < crashes else {}
            test.add(replace(game, deal=number, forfeits=forfeits))
    return np.array(test._leads.leads), test._bounds


@pytest.mark.long
@pytest.mark.parametrize("crashes", [0, 0.1])
@pytest.mark.parametrize("name", PAIRS)
def test_on_real_scores_verdicts_are_wrong_and_intervals_miss_at_most_5_times_in_100(name, crashes):
    """A run that rules out the true lead is what a wrong verdict is between bots that are level."""
    rng = np.random.default_rng(1)
    leads, bounds = real_leads(name, crashes, rng)
    truth, runs, wrong = leads.mean(), 400, 0
    for _ in range(runs):
        test = Sequential(bounds, [truth])
        for lead in rng.choice(leads, 300).tolist():
            test.add(lead)
            if test.rules_out(truth, 1) or test.rules_out(truth, -1):
                wrong += 1
                break
    missed = []
    for deals in (10, 30, 100, 400):
        low, high = Samples(rng.choice(leads, (4000, deals)), bounds).intervals().T
        missed.append(np.mean((truth < low) | (high < truth)))
    print(
        f"{name}, crashes {crashes}: sequential {wrong / runs:.1%}; fixed "
        f"{[f'{it:.1%}' for it in missed]}"
    )
    assert at_most(wrong / runs, runs)
    assert at_most(max(missed), 4000)


@pytest.mark.long
@pytest.mark.parametrize("crashes", [0, 0.1])
@pytest.mark.parametrize("name", PAIRS)
def test_on_real_scores_a_tournaments_intervals_hold(name, crashes):
    """Each deal's two games stand for two tables of duplicate."""
    rng, these = np.random.default_rng(1), terms_of(name, method="duplicate")
    pool = [
        [
            replace(it, forfeits={it.seats.index(0): "crash"} if rng.random() < crashes else {})
            for it in pair
        ]
        for pair in played(name) * (5 if crashes else 1)
    ]

    def found(pairs):
        return rows(these, [replace(game, deal=n) for n, pair in enumerate(pairs) for game in pair])

    truth, runs = found(pool), 500
    samples = [found([pool[it] for it in rng.integers(len(pool), size=40)]) for _ in range(runs)]
    missed = np.mean(
        [
            not row.interval[0] <= truth[it].mean <= row.interval[1]
            for each in samples
            for it, row in each.items()
        ]
    )
    print(f"{name}, crashes {crashes}: tournament {missed:.1%}")
    assert at_most(missed, runs)


def duel(edge, deals, rng):
    """Of Tarot-like scores, in which A is the better by `edge`."""
    judge = PairedTest(terms(2, "tarot", options={"deals": 1}))
    for deal, (luck, *noise) in enumerate((40 * rng.standard_t(4, (deals, 3))).tolist()):
        for table, seats in enumerate([(0, 1, None, None), (1, 0, None, None)]):
            lead = 2 * luck + noise[table] + edge * (1 - 2 * table)
            judge.add(outcome(deal, table, seats, [lead / 2, -lead / 2, 0, 0]))
        if judge.is_decided:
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
