from random import Random

import pytest
from msgspec.structs import replace
from scipy import stats

from parlour._statistics.standings_text import cells
from parlour_arena.schedule.seating import Schedule
from tests.unit.arena.building import outcome, rows, standings_of, terms

TWO_TABLES = [(0, 1, 2, 3), (4, 5, 6, 7)]


def played(terms, score, seed=0):
    """Outcomes in which `score(entrant, rng)` is each seat's."""
    schedule, rng = Schedule.of(terms, "secret"), Random(seed)
    return [
        outcome(deal, table, seats, [score(entrant, rng) for entrant in seats])
        for deal in range(terms.deals)
        for table, seats in enumerate(schedule.tables(deal))
    ]


def test_in_duplicate_an_entrant_is_compared_with_the_others_who_held_its_seat():
    scores = [[-30, -10, 0, 0], [-10, -30, 0, 0], [0, -10, -30, 0]]
    tables = [*TWO_TABLES, (8, None, None, None)]
    found = rows(terms(9), [outcome(0, n, tables[n], scores[n]) for n in range(3)])
    assert [found[name].mean for name in ("e0", "e4", "e8", "e1")] == [-25, 5, 20, 10]
    assert (found["e0"].place, found["e0"].score, found["e0"].interval) == (1, -30, None)


def test_the_interval_is_over_deals_and_holds_students_with_little_to_spare():
    rotation = terms(method="rotation", deals=400)
    outcomes = played(rotation, lambda _, rng: rng.randint(-120, 0))
    own = [[it.scores[it.seats.index(0)] for it in outcomes[4 * n : 4 * n + 4]] for n in range(400)]
    low, high = stats.ttest_1samp([sum(deal) / 4 for deal in own], 0).confidence_interval()
    found = rows(rotation, outcomes)["e0"].interval
    assert low - 0.2 < found[0] <= low
    assert high <= found[1] < high + 0.2


def test_neighbours_are_apart_only_where_the_gap_is_real():
    rotation = terms(method="rotation", deals=50)
    outcomes = played(rotation, lambda it, rng: rng.gauss([-60, -40, -40, -20][it], 10))
    found = standings_of(rotation, outcomes).rows
    assert (found[0].name, found[3].name) == ("e0", "e3")
    assert [row.apart for row in found] == [True, False, True, False]
    assert [row.places for row in found] == [(1, 1), (2, 3), (2, 3), (4, 4)]


def test_only_complete_deals_count_and_an_aborted_game_voids_its_deal():
    outcomes = played(terms(8, deals=3), lambda *_: 0)
    result = standings_of(terms(8), [replace(outcomes[0], aborted=True), *outcomes[1:-1]])
    assert (result.deals, result.voided, result.rows[0].games) == (1, 1, 1)


def test_a_forfeit_counts_at_the_floor_and_leaves_the_mark_of_its_seat_alone():
    outcomes = [
        outcome(0, 0, TWO_TABLES[0], [-120, -40, 0, 0], forfeits={0: "crash"}),
        outcome(0, 1, TWO_TABLES[1], [-40, -120, 0, 0]),
        *(outcome(1, table, TWO_TABLES[table], [0, 0, -40, -120]) for table in (0, 1)),
    ]
    found = rows(terms(8), outcomes)
    assert (found["e0"].score, found["e0"].mean, found["e0"].forfeits) == (0, 40 / 2, {"crash": 1})
    assert found["e4"].mean == 80 / 2


@pytest.mark.parametrize("method", ["duplicate", "rotation"])
@pytest.mark.parametrize(("game", "players"), [("dominoes", 4), ("carcassonne", 2)])
def test_forfeits_never_raise_their_author_and_never_lower_anybody_else(method, game, players):
    these, sign = terms(6, game, players, method=method, deals=20), 1 if players == 2 else -1
    for seed in range(60):
        rng = Random(seed)
        clean = played(these, lambda _, rng: sign * rng.randint(0, 40), seed)
        marred = [
            replace(it, forfeits={it.seats.index(0): "crash"})
            if 0 in it.seats and rng.random() < 0.2
            else it
            for it in clean
        ]
        before, after = rows(these, clean), rows(these, marred)
        gains = [sign * (after[f"e{n}"].mean - before[f"e{n}"].mean) for n in range(6)]
        assert gains[0] <= 1e-9
        assert min(gains[1:]) >= -1e-9


def test_which_deals_count_does_not_depend_on_the_scores_and_is_shown():
    these, counted = terms(12, deals=30), []
    for seed in range(3):
        outcomes = [
            replace(it, forfeits={it.seats.index(0): "crash"}) if 0 in it.seats else it
            for it in played(these, lambda _, rng: -rng.randint(0, 120), seed)
        ]
        counted.append({name: row.deals for name, row in rows(these, outcomes).items()})
    assert counted[0] == counted[1] == counted[2]
    assert (counted[0]["e0"], sum(counted[0].values())) == (30, 12 * 30 - 30 * 3)
    assert "Deals>" in cells(standings_of(these, outcomes))[0]


def test_in_a_class_with_many_broken_bots_the_others_are_judged_on_every_deal():
    these = terms(12, deals=30)
    outcomes = [
        replace(it, forfeits={seat: "crash" for seat, who in enumerate(it.seats) if who < 5})
        for it in played(these, lambda _, rng: -rng.randint(0, 120))
    ]
    found = standings_of(these, outcomes)
    assert {row.deals for row in found.rows} == {30}
    assert "5 entrants forfeited every deal" in found.notes[0]


def test_a_handful_of_deals_is_called_too_few():
    found = standings_of(
        these := terms(8, deals=3), played(these, lambda _, rng: -rng.randint(0, 40))
    )
    assert "Too few deals" in found.notes[0]
    assert "too few deals" in cells(found)[1][0]


def test_every_pair_is_given_with_the_stronger_first():
    rotation = terms(method="rotation", deals=50)
    found = standings_of(rotation, played(rotation, lambda it, _: -10 * it)).pairs
    assert [(it.first, it.second, it.lead) for it in found[:3]] == [
        ("e3", f"e{n}", 30 - 10 * n) for n in (2, 1, 0)
    ]
    assert len(found) == 6


def test_a_bot_cannot_wipe_out_its_opponents_wins_by_forfeiting_when_it_is_behind():
    duel = terms(2, "carcassonne", 2, method="rotation", deals=40)
    outcomes = played(duel, lambda it, rng: rng.randint(0, 80) + 10 * it)
    resigned = [
        replace(game, forfeits={seat: "crash"}) if game.scores[seat] < max(game.scores) else game
        for game in outcomes
        for seat in [game.seats.index(0)]
    ]
    before, after = rows(duel, outcomes), rows(duel, resigned)
    assert after["e1"].mean == before["e1"].mean > 0.5
    assert after["e0"].place == 2


def test_wins_are_shared_in_a_tie_and_have_the_margin_beside_them():
    duel = terms(2, "carcassonne", 2, method="rotation")
    found = rows(duel, [outcome(0, 0, (0, 1), [90, 70]), outcome(0, 1, (1, 0), [60, 60])])
    assert [(found[it].mean, found[it].margin) for it in found] == [(0.75, 10), (0.25, -10)]


def test_a_short_run_of_wins_is_not_taken_for_certainty():
    duel = terms(2, "carcassonne", 2, method="rotation", deals=20)
    low, high = rows(duel, played(duel, lambda it, _: [90, 10][it]))["e0"].interval
    exact = stats.binomtest(20, 20).proportion_ci().low
    assert (low, high) == (pytest.approx(exact, abs=0.03), 1)
