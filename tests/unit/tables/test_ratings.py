from datetime import UTC, datetime

from msgspec import UNSET

from parlour import Ejection, Record
from parlour._store.stored_games import summarise
from parlour.messages.results import Results
from parlour.messages.tables import CreateTable
from parlour.record import Absence
from parlour_tables.results.ratings import Standing, credit, rated_finishes
from parlour_tables.tables.creation import new_table

NOW = datetime(2030, 1, 1, tzinfo=UTC)
FOUR = ["ann", "bob", "cy", "di"]


def game(scores, name="guillotine", ejected=(), **fields):
    usual = {"players": FOUR, "substituted": [0] * 4, "options": {}, "thinking_ms": []}
    usual |= {
        "id": "t-1",
        "table": "t",
        "started": NOW,
        "events": [],
        "absences": [],
        "rated": True,
    }
    ejections = [Ejection(seat, "crash", "") for seat in ejected]
    return summarise(Record(game=name, scores=scores, ejections=ejections, **usual | fields))


def table(**terms):
    request = CreateTable(game="guillotine", seats=FOUR, **terms)
    return new_table("t", "parlour.operator", request, NOW)


def outcomes(summary, at=None):
    return [finish.result.outcome for finish in rated_finishes(summary, at)]


def standings(*summaries):
    known = {}
    for summary in summaries:
        before = {name: known.get(name, Standing()) for name in summary.players}
        known |= credit(summary.game, rated_finishes(summary, None), before)
    return known


def test_guillotines_best_score_is_its_lowest_and_zero_is_a_score():
    after = standings(game([0, 50, 90, 120]), game([30, 10, 95, 100]))
    assert [after[name].high_score for name in FOUR] == [0, 10, 90, 100]
    assert after["ann"].results == Results(wins=1, losses=1)


def test_tied_defenders_all_win_and_are_rated_alike_above_the_rest():
    after = standings(game([40, 40, 10, -90], "tarot"))
    ann, bob, cy, di = (after[name] for name in FOUR)
    assert ann == bob
    assert ann.results == Results(wins=1)
    assert bob.rating > cy.rating > di.rating


def test_a_game_is_a_tie_when_everyone_is_level():
    assert outcomes(game([5, 5, 5, 5])) == ["tie"] * 4


def test_the_ejected_forfeit_and_the_substitutes_score_is_nobodys():
    after = standings(game([0, 50, 90, 120], ejected=[0]))
    assert (after["ann"].results, after["ann"].high_score) == (Results(forfeits=1), None)
    assert (after["bob"].results, after["bob"].high_score) == (Results(wins=1), 50)
    assert after["ann"].rating < after["di"].rating


def test_an_aborted_game_counts_only_against_those_who_forfeit():
    summary = game(
        [0, 50, 90, 120], aborted="stopped", ejected=[3], absences=[Absence(1, "stopped")]
    )
    after = standings(summary)
    assert {name: it.results for name, it in after.items()} == dict.fromkeys(
        ["bob", "di"], Results(forfeits=1)
    )
    assert after["bob"].mu < Standing().mu


def test_a_game_does_not_count_for_one_who_was_booted():
    assert list(standings(game([0, 1, 2, 3], absences=[Absence(0, "booted")]))) == FOUR[1:]


def test_a_chosen_deal_and_an_unrated_table_count_for_nothing():
    assert outcomes(game([0, 1, 2, 3], chosen_deal=True)) == []
    assert outcomes(game([0, 1, 2, 3], rated=False)) == []
    assert outcomes(game([0, 1, 2, 3], rated=UNSET), table(rated=False)) == []
    assert not table(seed="1").public.rated


def test_a_house_bot_in_three_seats_has_three_results_and_one_rating():
    players = ["ann", *["parlour.random"] * 3]
    after = standings(game([0, 1, 2, 3], players=players, substituted=[0, 1, 0, 0]))
    assert after["parlour.random"].results == Results(losses=3)
    assert after["parlour.random"].mu < Standing().mu < after["ann"].mu
