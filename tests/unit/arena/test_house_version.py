"""A tournament from an earlier release opens, and never goes on against changed house bots."""

from datetime import UTC, datetime

import msgspec
import pytest
from msgspec.structs import replace

from parlour import ParlourError
from parlour.messages.arena import Entrant
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.schedule.house_version import changed_house_bots
from parlour_arena.schedule.scheduler import Scheduler
from parlour_arena.service.stored_tournament import StoredTournament
from tests.unit.arena.building import terms


def with_bot(bot):
    entrants = [Entrant("ann", "ann"), Entrant("house", f"parlour.{bot}")]
    return replace(terms(), entrants=entrants, field="parlour.random")


@pytest.mark.parametrize(
    ("bot", "version", "changed"),
    [
        ("random", 1, []),
        ("heuristic", 1, ["heuristic"]),
        ("heuristic", 2, []),
        ("heuristic-1", 2, ["heuristic-1"]),
        ("search?budget=9", 2, ["search"]),
        ("search", 3, ["search"]),
        ("search", 4, []),
    ],
)
def test_only_the_bots_that_have_changed_since_are_named(bot, version, changed):
    assert changed_house_bots(with_bot(bot), version) == changed


def test_a_stored_tournament_with_a_changed_bot_is_neither_started_nor_played_again():
    fields = msgspec.to_builtins(Scheduler.create("t", with_bot("search"), None))
    fields["house_edition"] = fields["terms"]["house_edition"] = 2
    scheduler = msgspec.convert(fields, Scheduler)
    with pytest.raises(ParlourError, match="against an earlier version of search"):
        scheduler.rerun("r", scheduler.terms.entrants, 0, 1)
    with pytest.raises(ParlourError, match="against an earlier version of search"):
        StoredTournament(scheduler, datetime.now(UTC), "paused").start(0)


def test_a_file_that_asks_for_an_edition_is_told_what_to_do(tmp_path):
    path = tmp_path / "cup.toml"
    path.write_text('game = "dominoes"\nentrants = ["random"]\nHouse-Edition = 1')
    with pytest.raises(ParlourError, match="house_edition: delete this line"):
        TournamentFile.read(path)
