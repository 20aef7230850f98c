from collections import Counter

import pytest

from parlour import verify
from parlour._bots.spec import BotSpec
from parlour._embedded import EmbeddedTable
from parlour.messages.tables import TimeControl
from parlour_tarot import TAROT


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
