"""No entrant gains by a forfeit, in any game and under either method."""

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from parlour_arena.schedule.seating import Schedule
from parlour_arena.standings.measure import Measure
from tests.unit.arena.building import outcome, standings_of, terms

GAMES = [
    ("carcassonne", 2),
    ("carcassonne", 3),
    ("dominoes", 4),
    ("guillotine", 4),
    ("tarot", 5),
    ("holdem", 2),
    ("omaha", 3),
]
tournaments = st.builds(
    lambda entrants, game, method, deals: terms(entrants, *game, method=method, deals=deals),
    st.integers(2, 7),
    st.sampled_from(GAMES),
    st.sampled_from(["duplicate", "rotation"]),
    st.integers(1, 6),
)
generators = st.randoms(use_true_random=True)


def played(these, rng):
    """Games with any scores, in which some entrants never forfeit, some often and some always."""
    measure, schedule = Measure(these), Schedule.of(these, "secret")
    crash_rates = {None: 0} | {n: rng.choice([0, 0, 0.3, 1]) for n in range(len(these.entrants))}
    return [
        outcome(
            deal,
            table,
            seats,
            [measure.sign * rng.randint(0, 3) * 10 for _ in seats],
            forfeits={
                seat: "crash" for seat, who in enumerate(seats) if rng.random() < crash_rates[who]
            },
        )
        for deal in range(these.deals)
        for table, seats in enumerate(schedule.tables(deal))
    ]


def forfeited(game, entrant):
    if entrant not in game.seats:
        return game
    return replace(game, forfeits=game.forfeits | {game.seats.index(entrant): "timeout"})


def result_of_first(these, games):
    """Its mean, its place and its lead over each other entrant. Greater is better."""
    found = standings_of(these, games)
    [row] = (row for row in found.rows if row.name == "e0")
    result = {"mean": Measure(these).sign * row.mean, "place": -row.place}
    playing = {row.name for row in found.rows if sum(row.forfeits.values()) < row.games}
    for pair in found.pairs:
        if "e0" in (pair.first, pair.second) and {pair.first, pair.second} <= playing:
            other, sign = (pair.second, 1) if pair.first == "e0" else (pair.first, -1)
            result[other] = sign * pair.lead
    return result


@settings(max_examples=200)
@given(tournaments, generators)
def test_turning_a_game_into_a_forfeit_never_improves_the_mean_the_place_or_a_lead(these, rng):
    games = played(these, rng)
    chosen = rng.choice([game for game in games if 0 in game.seats])
    before = result_of_first(these, games)
    after = result_of_first(these, [forfeited(g, 0) if g is chosen else g for g in games])
    assert {key: value for key, value in after.items() if value > before[key] + 1e-9} == {}


@settings(max_examples=200)
@given(tournaments, generators)
def test_one_who_forfeits_every_game_is_behind_all_who_finished_one(these, rng):
    rows = standings_of(these, [forfeited(game, 0) for game in played(these, rng)]).rows
    [last], sign = (row for row in rows if row.name == "e0"), Measure(these).sign
    for row in rows:
        if sum(row.forfeits.values()) < row.games:
            assert row.place < last.place
            assert row.places[1] < last.places[0]
            assert sign * row.mean >= sign * last.mean - 1e-9
