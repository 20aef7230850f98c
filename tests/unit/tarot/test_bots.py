from collections import Counter

import pytest

from parlour import verify
from parlour._bots.spec import BotSpec
from parlour._embedded.table import EmbeddedTable
from parlour.messages.tables import TimeControl
from parlour_tarot import TAROT
from tests.support.games.house import played, turn_of
from tests.unit.tarot.notation import Table


def record_of(*bots, **options):
    specs, patient = list(map(BotSpec.parse, bots)), TimeControl(move=60)
    with EmbeddedTable(TAROT, TAROT.read_options(options), specs, patient) as table:
        return table.play("seed")


def test_random_bids_seldom_and_low_and_never_announces_a_slam():
    moves = Counter(
        event.move
        for event in record_of(*["random"] * 4, deals=40).events
        if hasattr(event, "move")
    )
    assert moves["pass"] > 2 * moves["prise"] > 2 * moves["garde"] > 0
    assert moves["garde-sans"] == moves["garde-contre"] == moves["slam"] == 0


def test_heuristic_beats_random():
    assert record_of("heuristic", "random", "random", "random", deals=60).scores[0] > 600


@pytest.mark.parametrize("players", [3, 5])
def test_search_keeps_the_rules_and_repeats_with_its_seed(players):
    bots = ["search", *["heuristic"] * (players - 1)]
    record = record_of(*bots, deals=1, taker=1)
    verify(record)
    assert not any(record.substituted)
    assert record.events == record_of(*bots, deals=1, taker=1).events


def is_passed_out(bot, seed):
    moves = (move for _, _, move in played(TAROT, [bot] * 4, seed, deals=1))
    return all(move == "pass" for move in moves)


@pytest.mark.parametrize(
    ("bot", "deals"), [("heuristic", 1000), pytest.param("search", 1000, marks=pytest.mark.long)]
)
def test_four_house_bots_pass_out_fewer_than_a_fifth_of_the_deals(bot, deals):
    passed = sum(is_passed_out(TAROT.bots[bot], seed) for seed in range(50_000, 50_000 + deals))
    print(f"{bot}: {passed} of {deals}")
    assert passed < deals / 5


STRONGEST = "8T-21T KH KC KD KS"


def test_search_bids_high_announces_a_slam_and_shows_its_trumps_with_a_hand_that_cannot_lose():
    table, made = Table(STRONGEST, "1T 2T", "", ""), []
    while (seat := table.state.actor) != 0 or table.views[0].step != "tricks":
        turn = turn_of(table.state, table.views[seat], 1, TAROT.read_options({}))
        move = TAROT.bots["search" if seat == 0 else "heuristic"](turn)
        made += [move.split()[0]] * (seat == 0)
        table.move(move)
    assert made == ["garde-contre", "slam", "handful"]
