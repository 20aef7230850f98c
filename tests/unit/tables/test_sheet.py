from types import SimpleNamespace

from parlour_tables.results.sheet import totals

BOT = "parlour.heuristic"


def game(*seats):
    results = [SimpleNamespace(score=score, outcome="loss") for _, score in seats]
    players = [name for name, _ in seats]
    return SimpleNamespace(players=players, result=SimpleNamespace(seats=results))


def test_each_copy_of_a_house_bot_keeps_its_line_while_the_seats_move_round():
    seats = [("ann", 1), (BOT, 20), (BOT, 300), (BOT, 4000)]
    games = [game(*seats[moved:], *seats[:moved]) for moved in range(4)]
    lines = totals(games, lowest_wins=True)
    assert [line.scores for line in lines] == [[score] * 4 for _, score in seats]
