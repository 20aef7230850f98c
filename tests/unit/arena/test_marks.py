"""Marks, and the standings after an appeal."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from parlour import ParlourError
from parlour.messages.arena import Amendment, Entrant
from parlour.messages.marks import Band, Scheme
from parlour_arena.schedule.scheduler import Scheduler
from parlour_arena.schedule.seating import Schedule
from parlour_arena.standings.amendments import amend
from parlour_arena.standings.ranking import standings
from parlour_course.marks.grading import marks
from tests.unit.arena.building import outcome, standings_of, terms

TERMS = terms(8, "dominoes", options={"deals": 1}, method="rotation", deals=40)
SCHEDULER = Scheduler.create("cup", TERMS, "1")
POINTS = [-8, -18, -3, -8, -13, -18, -28, -8, -23]
"""Lower is better. The first two are the references, and the last is a late entrant."""
BANDS = [Band(mark=1), Band(mark=2, above="e0"), Band(mark=3, level="e1"), Band(mark=4, above="e1")]


def played(deal, table, seats):
    return outcome(deal, table, seats, [POINTS[it] + (deal * (it + 3)) % 5 / 5 for it in seats])


@pytest.fixture(scope="module")
def outcomes():
    tables = (
        (deal, *it) for deal in range(40) for it in enumerate(SCHEDULER.schedule.tables(deal))
    )
    return [played(*it) for it in tables]


def by_name(result, scheme):
    return {it.name: it.mark for it in marks(result, scheme)}


def test_each_entrant_is_tested_against_the_references(outcomes):
    found = by_name(standings_of(TERMS, outcomes), Scheme(bands=BANDS))
    assert found == {"e2": 1, "e3": 1, "e4": 2, "e5": 3, "e6": 4, "e7": 1}


def test_a_scale_runs_through_its_references_and_is_cut_off(outcomes):
    found = by_name(standings_of(TERMS, outcomes), Scheme(scale={"e0": 8, "e1": 16}, most=20))
    assert found == pytest.approx(
        {"e2": 4, "e3": 8, "e4": 12, "e5": 16, "e6": 20, "e7": 8}, abs=0.7
    )
    with pytest.raises(ParlourError, match="not clearly apart"):
        marks(standings_of(TERMS, outcomes), Scheme(scale={"e0": 8, "e3": 16}))


def test_equally_absent_entrants_tie_whatever_seats_they_had():
    def absent(game):
        return {seat: "absent" for seat, it in enumerate(game.seats) if it in (2, 6)}

    duplicate = replace(TERMS, method="duplicate")
    schedule = Schedule.of(duplicate, "1")
    games = [played(deal, *it) for deal in range(40) for it in enumerate(schedule.tables(deal))]
    result = standings_of(duplicate, [replace(it, forfeits=absent(it)) for it in games])
    found = {it.name: (it.participation, it.mark) for it in marks(result, Scheme(bands=BANDS))}
    assert found["e2"] == found["e6"] == ("absent", 0)
    assert len({(row.place, row.mean) for row in result.rows if row.forfeits}) == 1


def test_a_late_entrant_plays_the_same_deals_and_changes_nobody_elses_mean(outcomes):
    first, late = standings_of(TERMS, outcomes), Entrant("late", "late")
    rerun = SCHEDULER.rerun("again", [*TERMS.entrants, late], 8, 40)
    games = {"again": [played(it.deal, it.table, it.seats) for it in rerun.waiting]}
    change = Amendment(time=datetime.now(UTC), reason="ill", entrant=late, rerun="again")
    amended = amend(first.tournament, outcomes, [change], games)
    result = standings(amended.tournament, amended.outcomes, None, amended.reruns)
    assert [row.name for row in result.rows[:2]] == ["e6", "late"]
    assert [it.mean for it in result.rows if it.name != "late"] == [it.mean for it in first.rows]


def test_an_appeal_counts_as_many_deals_as_the_others_when_none_is_left_out_for_them(outcomes):
    def crashing(game, who):
        seats = [seat for seat, entrant in enumerate(game.seats) if entrant in who]
        return replace(game, forfeits=dict.fromkeys(seats, "crash"))

    games = [crashing(game, (2, 3)) for game in outcomes]
    again = [crashing(game, (3,)) for game in outcomes if 2 in game.seats]
    result = standings(standings_of(TERMS, games).tournament, games, None, {2: again})
    assert {row.deals for row in result.rows} == {40}
    assert result.notes[0].startswith("Before the appeals, 2 entrants forfeited every deal")
