"""The same seed and bots give the same game, embedded and on a hall."""

import json

from parlour import read_records, verify
from parlour.testing import cases_of
from tests.support.games.playing import every_game
from tests.support.shell import EXAMPLES


@every_game
def test_both_shells_give_the_same_events_and_scores(hall, game):
    players, options = cases_of(game).tables[0]
    words = ["play", game.name, "--players", players, "--seed", 7, "--games", 2, "--move-time", 30]
    words += ["--bot", EXAMPLES / "counting.py", "--record", "games.jsonl"]
    for key, value in options.items():
        words += ["--option", f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
    hall.shell.run(*words)
    hall.shell.run(*words, "--stack", "--parallel", 2)
    records = list(read_records(hall.shell.folder / "games.jsonl"))
    for embedded, on_hall in zip(records[:2], records[2:], strict=True):
        verify(on_hall)
        assert on_hall.table is not None
        assert not any(on_hall.substituted)
        assert (on_hall.events, on_hall.scores) == (embedded.events, embedded.scores)
    assert records[0].events != records[1].events
