from collections import Counter
from itertools import combinations

import pytest

from parlour_arena.schedule.seating import ROUND, Schedule, _round

SIZES = [(1, 4), (2, 2), (3, 2), (3, 4), (4, 4), (5, 4), (7, 3), (11, 5), (20, 9), (60, 4)]


def seated(tables):
    return [(it, seat) for table in tables for seat, it in enumerate(table) if it is not None]


@pytest.mark.parametrize(("entrants", "players"), SIZES)
def test_in_duplicate_each_entrant_meets_a_deal_once_and_has_a_table_to_compare_with(
    entrants, players
):
    schedule = Schedule("secret", entrants, players, "duplicate")
    for deal in range(5):
        tables = schedule.tables(deal)
        assert len(tables) == schedule.games_per_deal >= 2
        assert {len(table) for table in tables} == {players}
        assert sorted(it for it, _ in seated(tables)) == list(range(entrants))


@pytest.mark.parametrize(("entrants", "players"), SIZES)
def test_in_rotation_each_entrant_holds_every_seat_of_a_deal_once(entrants, players):
    schedule = Schedule("secret", entrants, players, "rotation")
    tables = schedule.tables(3)
    assert len(tables) == schedule.games_per_deal
    assert sorted(seated(tables)) == [(it, s) for it in range(entrants) for s in range(players)]


@pytest.mark.parametrize(("entrants", "players"), [(8, 4), (7, 2), (13, 3), (30, 5), (60, 4)])
def test_opponents_and_seats_are_evened_out(entrants, players):
    schedule = Schedule("secret", entrants, players, "duplicate")
    tables = [table for deal in range(100) for table in schedule.tables(deal)]
    met = Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))
    meetings = [met[frozenset(pair)] for pair in combinations(range(entrants), 2)]
    assert max(meetings) - min(meetings) <= 4  # at random, it would be 13 to 20
    held = Counter(seated(tables)).values()
    assert max(held) - min(held) <= 4


def test_a_swap_gives_each_the_seat_of_the_other_and_tries_all_seats():
    schedule = Schedule("secret", 2, 4, "swap")
    pairs = [schedule.tables(deal) for deal in range(100)]
    assert all((a.index(0), a.index(1)) == (b.index(1), b.index(0)) for a, b in pairs)
    assert len({first for first, _ in pairs}) == 12


def test_a_deals_tables_follow_from_the_secret_whatever_was_asked_before():
    schedule = Schedule("secret", 9, 4, "duplicate")
    in_order = [schedule.tables(deal) for deal in range(ROUND + 5)]
    _round.cache_clear()
    assert [schedule.tables(deal) for deal in reversed(range(ROUND + 5))] == in_order[::-1]
    assert Schedule("another", 9, 4, "duplicate").tables(0) != in_order[0]
