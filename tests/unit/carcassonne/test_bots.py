import pytest

from parlour._bots.spec import BotSpec
from parlour._embedded.table import EmbeddedTable
from parlour.messages.tables import TimeControl
from parlour_carcassonne import CARCASSONNE


def records(names, seeds):
    bots = [BotSpec.parse(name) for name in names]
    with EmbeddedTable(CARCASSONNE, CARCASSONNE.options(), bots, TimeControl()) as table:
        played = [table.play(str(seed)) for seed in seeds]
    assert not any(it.aborted or any(it.substituted) for it in played)
    return played


def share_of_wins(bot, rival, seeds):
    """Over the same decks from both seats."""
    wins = [it.places() == [1, 2] for it in records([bot, rival], seeds)]
    wins += [it.places() == [2, 1] for it in records([rival, bot], seeds)]
    return sum(wins) / len(wins)


def test_heuristic_beats_random():
    assert share_of_wins("heuristic", "random", range(2)) == 1


def test_search_keeps_the_rules_and_repeats_with_the_seed():
    first, second = records(["search?budget=500", *["random"] * 4], [1, 1])
    assert first.events == second.events
    assert first.places()[0] == 1


@pytest.mark.long
@pytest.mark.timeout(900)
def test_search_beats_heuristic():
    assert share_of_wins("search", "heuristic", range(20)) > 0.6
