"""The first release's house bots play on under other names, and its tournaments still get them."""

from zlib import crc32

import msgspec
import pytest

from parlour import ParlourError, find_game
from parlour._referee import Referee
from parlour.messages.arena import Entrant
from parlour_arena.scheduler import Scheduler
from parlour_arena.tournament_file import TournamentFile
from tests.support.house import played
from tests.unit.arena.building import terms

FIRST_RELEASE = [
    ("carcassonne", 5, 1, {}, 2804063680),
    ("dominoes", 4, 2, {"deals": 3}, 1600233809),
    ("guillotine", 4, 1, {}, 2655817700),
    ("holdem", 3, 1, {"hands": 8}, 1643371703),
    ("tarot", 3, 0, {"deals": 8}, 3797117571),
    ("tarot", 4, 1, {"deals": 3}, 852042918),
    ("tarot", 5, 0, {"deals": 8}, 1046449124),
]
"""The game, its seats, how many of them search, its options, and a checksum of the moves that
`heuristic` and `search` made in commit 6742b5b."""


def checksum(name, players, searching, options, suffix):
    game = find_game(name)
    names = ["search"] * searching + ["heuristic"] * (players - searching)
    moves = played(game, [game.bots[it + suffix] for it in names], 1, **options)
    return crc32("\n".join(move for _, _, move in moves).encode())


@pytest.mark.parametrize(("name", "players", "searching", "options", "expected"), FIRST_RELEASE)
def test_the_first_releases_bots_make_its_moves(name, players, searching, options, expected):
    assert checksum(name, players, searching, options, "-1") == expected


ENTRANTS = [
    Entrant("a", "parlour.search?budget=9"),
    Entrant("b", "parlour.random"),
    Entrant("c", "absent"),
]
TERMS = msgspec.structs.replace(terms(), entrants=ENTRANTS, method="rotation")
FIRST = ["heuristic-1", "heuristic-1", "random", "search-1?budget=9"]


def first_game(scheduler):
    return scheduler.game_spec(scheduler.begin(0, 1, 1, absent={2})[0])


def bots_of(spec):
    return sorted(map(Referee(spec).match.house_bot, range(4)))


def stored_without_an_edition(value):
    fields = msgspec.to_builtins(value)
    del fields["house_edition"]
    return msgspec.convert(fields, type(value))


def test_a_new_tournament_has_the_latest_bots_and_stores_which_they_are():
    stored = msgspec.json.encode(Scheduler.create("t", TERMS, None))
    scheduler = msgspec.json.decode(stored, type=Scheduler)
    assert scheduler.house_edition == scheduler.provenance.house_edition == 2
    assert bots_of(first_game(scheduler)) == [it.replace("-1", "") for it in FIRST]


def test_an_older_tournament_keeps_its_entrants_field_and_substitute_when_resumed_or_rerun():
    scheduler = stored_without_an_edition(Scheduler.create("t", TERMS, None))
    assert bots_of(first_game(scheduler.rerun("r", ENTRANTS, 1, 1))) == FIRST
    assert bots_of(first_game(scheduler)) == FIRST


def test_so_does_a_game_of_one_that_was_in_play():
    spec = first_game(Scheduler.create("t", TERMS, None))
    assert bots_of(stored_without_an_edition(spec)) == FIRST


def test_a_file_may_ask_for_the_first_edition_and_for_no_unknown_one(tmp_path):
    def read(edition):
        text = f'game = "dominoes"\nentrants = ["search", "random"]\nhouse_edition = {edition}'
        (tmp_path / "cup.toml").write_text(text)
        return TournamentFile.read(tmp_path / "cup.toml").terms

    scheduler = Scheduler.create("t", read(1), None)
    assert bots_of(first_game(scheduler)) == [*FIRST[:3], "search-1"]
    for edition in (0, 3, '"old"'):
        with pytest.raises(ParlourError, match="house_edition"):
            read(edition)
