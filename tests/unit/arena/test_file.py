from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from parlour import ParlourError
from parlour.messages.accounts import Student
from parlour.messages.submissions import Assignment, LatePolicy
from parlour_arena.file.tournament_file import TournamentFile
from tests.support.shell import EXAMPLES

GAME = 'game = "dominoes"\n'
CLEAN = GAME + 'entrants = ["random", "heuristic"]\n'


def roll(students, others=(), teams=None):
    """A hall with these students, each in the section that their name begins with."""
    listed = {name: Student(section=name[0].upper()) for name in students}
    return SimpleNamespace(accounts=[*students, *others], students=listed, teams=teams or {})


@pytest.fixture
def read(tmp_path):
    def read(text, accounts=None):
        (tmp_path / "cup.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        hall = roll(accounts) if isinstance(accounts, list) else accounts
        return TournamentFile.read(tmp_path / "cup.toml", hall)

    return read


def test_the_method_is_rotation_when_embedded_and_duplicate_on_a_hall(read):
    assert (read(CLEAN).terms.method, read(CLEAN, []).terms.method) == ("rotation", "duplicate")


def test_a_file_as_people_type_it_means_the_same_as_a_clean_one(read):
    typed = '\ufeff\r\nGame = " Dominoes"\r\nENTRANTS = ["Random ", "heuristic",]\r\n'
    typed += 'Deals = "100"\r\nat-once = 2\r\nmethod = "Rotation"\r\n[Options]\r\nDeals = "4"\r\n'
    assert read(typed) == read(CLEAN)


def test_paths_start_at_the_file_and_namesakes_are_told_apart(read, tmp_path):
    for student in ("ann", "bob"):
        (tmp_path / student).mkdir()
        (tmp_path / student / "bot.py").touch()
    entrants = read(GAME + 'entrants = ["*/bot.py", "random", "random"]').terms.entrants
    assert [it.name for it in entrants] == ["ann/bot", "bob/bot", "random", "random 2"]
    assert len({it.player for it in entrants}) == 3


def test_times_may_have_units(read):
    terms = read(
        CLEAN + 'wait = "2 min"\ntime = {move = "500ms", bank = "10s", startup = "1,5"}'
    ).terms
    assert (terms.wait, terms.time.move, terms.time.bank, terms.time.startup) == (120, 0.5, 10, 1.5)


def test_a_pattern_ignores_case_takes_folders_and_zips_and_enters_no_file_twice(read, tmp_path):
    for name in ("Ann.PY", "bob.zip", "cy/bot.js", "notes.txt", ".DS_Store", "__MACOSX/x.py"):
        (tmp_path / "Handed-In" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "Handed-In" / name).touch()
    entrants = read(
        GAME + 'entrants = ["handed-in/*", "handed-in/*.py", "Handed-In/Ann.PY"]'
    ).terms.entrants
    assert [it.name for it in entrants] == ["Ann", "bob", "cy"]


def test_on_a_hall_entrants_are_accounts_in_any_case_or_all_of_them(read):
    [entrant] = read(GAME + '[entrants]\n"Team Z" = "zoë west"', ["Zoë West"]).terms.entrants
    assert (entrant.name, entrant.player) == ("Team Z", "Zoë West")
    terms = TournamentFile.read(EXAMPLES / "class.toml", roll(["ann", "bob"], ["assistant"])).terms
    assert [it.name for it in terms.entrants] == ["ann", "bob", "heuristic", "random"]


def test_a_team_is_entered_once_and_an_unknown_section_gets_the_known_ones(read):
    hall = roll(["ann", "bob", "cy"], teams={"ann": "Owls", "cy": "Owls"})
    entrants = read(GAME + 'entrants = ["*"]', hall).terms.entrants
    assert [(each.name, each.player) for each in entrants] == [("Owls", "ann"), ("bob", "bob")]
    with pytest.raises(ParlourError, match="no section 'D'; the sections are A, B, C"):
        read(GAME + 'entrants = ["section: D"]', hall)


@pytest.mark.parametrize(
    "keys",
    [
        'deadline = "2027-03-19 17:00"\n[late]\nper_day = "10%"\n'
        'most = "30%"\nuntil = "2027-03-22"',
        'Deadline = 2027-03-19 17:00:00\n[Late]\nPer-Day = "10 %"\n'
        'most = "30,0%"\nuntil = 2027-03-22',
    ],
)
def test_a_deadline_and_a_late_policy_are_read_in_the_files_time_zone(read, keys):
    file = read(CLEAN + 'timezone = "europe/paris"\n' + keys)
    terms = file.assignment.applied_to(Assignment(game="dominoes"))
    assert terms.deadline == datetime(2027, 3, 19, 16, tzinfo=UTC)
    until = datetime(2027, 3, 22, 22, 59, 59, tzinfo=UTC)
    assert terms.late == LatePolicy(penalty=10, most=30, is_percent=True, until=until)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game = ", "not TOML"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        pytest.param("a = " + "[" * 5000, "not TOML", id="deep"),
        pytest.param("#" * 2_000_000, "at most 1 MiB", id="long"),
        ('entrants = ["random"]', "game: there is no game"),
        (GAME, "entrants: write a list"),
        (GAME + "entrants = [1]", "entrants: write a list"),
        (GAME + 'entrants = ["ann", "Ann"]', "entrants: 'ann' is entered twice"),
        (GAME + 'entrants = ["bob"]', "entrants: there is no account 'bob'"),
        (GAME + 'entrants = ["lost.py"]', "entrants: there is no file 'lost.py'"),
        (GAME + 'entrants = ["*.py"]', "entrants: nothing matches"),
        pytest.param(GAME + f"entrants = {['random'] * 501}", "at most 500", id="crowd"),
        (CLEAN + "deal = 5", "deal: there is no such key; did you mean deals"),
        (CLEAN + "deals = 5\nDeals = 6", "deals: it is given twice"),
        (CLEAN + "deals = 0", "deals: Expected `int` >= 1"),
        (CLEAN + "deals = 2.5", "deals: Expected `int`"),
        (CLEAN + 'deals = 100000\nmethod = "rotation"', "deals: that makes 400,000 games"),
        (CLEAN + "players = 3", "players: dominoes is for 4"),
        (CLEAN + 'method = "swiss"', "method: it is duplicate or rotation"),
        (CLEAN + 'field = "clever"', "field: dominoes has no house bot"),
        (CLEAN + 'name = " "', "name: '' cannot be a name"),
        ("game = “dominoes”", "line 1: .*curly quote"),
        (CLEAN + "deals\u00a0= 5", "line 3: .*no-break or invisible space"),
        (CLEAN + "name = final", "line 3: .*straight quotes"),
        (CLEAN + "deals: 5", "line 3: .*equals sign"),
        (GAME + 'entrants = ["bots\\ann.py", "a\\x"]', "line 2: .*write a path with /"),
        pytest.param("a." * 10_000 + "a = 1", "line 1: a key has at most", id="key"),
        pytest.param('"a".' * 10_000 + "a = 1", "line 1: a key has at most", id="quoted key"),
        pytest.param(CLEAN + "seed = " + "9" * 5000, "line 3: a number has at most", id="digits"),
        (GAME + 'entrants = ["*\\u0000.py"]', "entrants: a pattern"),
        (CLEAN + 'time.move = "soon"', "time: move: write seconds"),
        (CLEAN + "limits.memory_mb = 1", "limits.memory_mb: Expected"),
        (CLEAN + "seed = 1.5", "seed: it is"),
        (CLEAN + "time = 2", "time: must be a table"),
        (CLEAN + "[time]\nmove = nan", "time.move: Expected"),
        (CLEAN + "[options]\ncolour = 1", "options: .*its options: deals"),
    ],
)
def test_a_fault_is_refused_with_its_key_and_the_reason(read, text, cause):
    with pytest.raises(ParlourError, match=f"cup.toml: .*{cause}"):
        read(text, ["ann"])
