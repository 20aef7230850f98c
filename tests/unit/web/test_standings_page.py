from msgspec.structs import replace

from parlour._statistics.standings_text import cells, meaning
from parlour.messages.arena import StandingsFound
from parlour_web.gateway.socket_handler import answer_with
from tests.unit.arena.building import standings_of, terms
from tests.unit.arena.test_standings import played

ROTATION = terms(method="rotation", deals=12)


def standings():
    return standings_of(ROTATION, played(ROTATION, lambda entrant, rng: rng.gauss(9 * entrant, 10)))


def test_the_page_is_sent_the_cells_that_the_terminal_prints():
    found = standings()
    wording = answer_with(1, StandingsFound(standings=found)).wording
    headings, rows = cells(found)
    assert [column.heading for column in wording.columns] == headings
    assert [[column.cells[at] for column in wording.columns] for at in range(4)] == rows
    assert wording.meaning == meaning(found)


def test_standings_with_no_rows_yet_have_empty_columns():
    wording = answer_with(1, StandingsFound(standings=replace(standings(), rows=[]))).wording
    assert {len(column.cells) for column in wording.columns} == {0}
