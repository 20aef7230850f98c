import csv
import io
import json
from collections import Counter

import psutil
import pytest

from parlour import read_records, verify
from tests.support.rogues import ROGUES, rogue_spec
from tests.support.shell import EXAMPLES, wait_for

SMALL = "--game", "dominoes", "--option", "deals=1", "--seed", 1


@pytest.fixture
def shell(shell):
    shell.environment["PARLOUR_WORKERS"] = "2"
    yield shell
    shell.end_background()


def cup(shell, entrants, *lines):
    head = ['game = "dominoes"', "seed = 1", "options.deals = 1", "sandbox = false"]
    named = ", ".join(f"{json.dumps(name)} = {json.dumps(bot)}" for name, bot in entrants.items())
    return shell.write("cup.toml", "\n".join([*head, f"entrants = {{{named}}}", *lines]))


def results(standings):
    return [{**row, "thinking_ms": 0} for row in standings["rows"]]


def journal(shell):
    return next(shell.folder.glob("home/tournaments/*/outcomes.jsonl"), None)


def wait_for_games(shell, count):
    wait_for(lambda: journal(shell) and journal(shell).read_bytes().count(b"\n") >= count)


def gated_bot(shell):
    """It plays five games in each process, and then waits for a file `open`."""
    return shell.write(
        "gated.py",
        """
        import os, time
        games = 0
        class Bot:
            def __init__(self):
                global games
                games += 1
                while games > 5 and not os.path.exists("open"):
                    time.sleep(0.02)
            def play(self, turn):
                return turn.default
        """,
    )


def test_the_example_ends_on_standings_that_come_in_every_form(shell):
    words = "tournament", "run", EXAMPLES / "friendly.toml", "--record", "games.jsonl"
    output = shell.run(*words).stdout
    assert "100 deals in rotation" in output
    assert "Report: " in output.splitlines()[-1]
    [standings] = shell.json_lines("tournament", "standings", "Friendly")
    assert standings["rows"][0]["name"] == "heuristic"
    assert sum(row["mean"] for row in standings["rows"]) == pytest.approx(-40)
    sheet = csv.DictReader(io.StringIO(shell.run("tournament", "standings", "--csv", "-").stdout))
    assert [float(row["mean"]) for row in sheet] == [row["mean"] for row in standings["rows"]]
    records = list(read_records(shell.folder / "games.jsonl"))
    verify(records[0])
    assert set(Counter(str(record.events[0]) for record in records).values()) == {4}
    assert "400/400" in shell.run("tournament", "status").stdout


def test_a_name_stays_text_in_the_report_and_the_spreadsheet(shell):
    file = cup(shell, {"<script>": "random", "=1+1": "heuristic"}, "deals = 3")
    shell.run("tournament", "run", file, "--html", "cup.html", "--csv", "cup.csv")
    report = (shell.folder / "cup.html").read_text("utf-8")
    assert ("<script" in report, "&lt;script&gt;" in report, "<svg" in report) == (
        False,
        True,
        True,
    )
    assert ",'=1+1," in (shell.folder / "cup.csv").read_text()


def test_a_killed_tournament_resumes_to_the_result_of_an_unbroken_one(shell):
    file = cup(shell, {"gated": gated_bot(shell), "dice": "random"}, "deals = 10", "time.move = 99")
    running = shell.start("tournament", "run", file)
    wait_for_games(shell, 10)
    assert "another process" in shell.run("tournament", "run", file, status=1).stderr
    workers = psutil.Process(running.pid).children(recursive=True)
    running.kill()
    shell.write("open", "")
    assert not psutil.wait_procs(workers, 60)[1] or all(map(is_zombie, workers))
    with journal(shell).open("ab") as torn:
        torn.write(b'{"deal":9,"tab')
    [resumed] = shell.json_lines("tournament", "run", file)
    [unbroken] = shell.json_lines("tournament", "run", file, "--workers", 1)
    assert resumed["tournament"]["id"] != unbroken["tournament"]["id"]
    assert (resumed["tournament"]["played"], results(resumed)) == (40, results(unbroken))


def is_zombie(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.long
def test_an_interrupted_tournament_whose_bot_has_changed_must_be_cancelled(shell):
    file = cup(shell, {"gated": gated_bot(shell)}, "deals = 10", "time.move = 99")
    running = shell.start("tournament", "run", file)
    wait_for_games(shell, 10)
    running.terminate()
    assert "Traceback" not in running.communicate()[0]
    assert shell.json_lines("tournament", "status", file)[0]["state"] == "paused"
    shell.write("gated.py", "def play(turn): return turn.default")
    assert "has changed" in shell.refusal("tournament", "run", file)
    shell.run("tournament", "cancel", file)
    [standings] = shell.json_lines("tournament", "standings")
    assert (standings["tournament"]["state"], standings["deals"] > 0) == ("cancelled", True)


@pytest.mark.long
def test_rogues_forfeit_every_game_and_the_hung_ones_are_not_waited_for(shell):
    names = "raises", "hangs", "cmd-babbles", "cmd-exits"
    entrants = {"honest": "heuristic"} | {name: rogue_spec(shell, name) for name in names}
    file = cup(shell, entrants, "deals = 20", 'method = "duplicate"')
    with (shell.folder / file).open("a") as text:
        text.write("\ntime = {move = 0.5, bank = 0, startup = 0}")
    [standings] = shell.json_lines("tournament", "run", file)
    rows = {row["name"]: row for row in standings["rows"]}
    assert (rows["honest"]["games"], rows["honest"]["forfeits"]) == (20, {})
    for name in names:
        assert (rows[name]["score"], sum(rows[name]["forfeits"].values())) == (0, 20)
        if ROGUES[name][1] == "timeout":
            assert rows[name]["forfeits"]["absent"] >= 10
    assert "hangs forfeits under" in journal(shell).with_name("bots.log").read_text()


@pytest.mark.long
def test_compare_names_the_stronger_bot_whichever_comes_first_and_however_many_workers(shell):
    [first] = shell.json_lines("compare", "heuristic", "random", *SMALL)
    assert first["verdict"] == "a"
    assert 0 < first["interval"][0] < first["difference"] < first["interval"][1]
    [second] = shell.json_lines("compare", "random", "heuristic", *SMALL, "--workers", 1)
    assert (second["verdict"], second["deals"]) == ("b", first["deals"])
    assert second["difference"] == pytest.approx(-first["difference"])
    sentence = shell.run("compare", "random", "heuristic", *SMALL).stdout
    assert sentence.startswith("heuristic is stronger than random at dominoes, by ")


def test_the_guides_bot_that_looks_ahead_keeps_the_contracts(shell):
    words = "compare", EXAMPLES / "lookahead.py", "random", *SMALL, "--move-time", 30
    [result] = shell.json_lines(*words, "--max-deals", 5)
    assert (result["deals"], result["forfeits"]) == (5, {"a": {}, "b": {}})


def test_compare_leaves_equal_bots_undecided_at_its_limit(shell):
    field = "--field", EXAMPLES / "lowest.py", "--move-time", 30
    [result] = shell.json_lines("compare", "random", "random", *SMALL, *field, "--max-deals", 25)
    assert (result["verdict"], result["deals"], result["difference"]) == ("undecided", 25, 0)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("tournament run missing.toml", "No such file"),
        ("tournament run missing.toml --stack", "parlour up"),
        ("tournament standings", "no tournament yet"),
        ("tournament cancel cup", "no tournament 'cup'"),
        ("compare random clever --game dominoes", "no bot 'clever'"),
        ("compare random random --game dominoes --players 2", "for 4 players"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(shell, words, cause):
    assert cause in shell.refusal(*words.split())


@pytest.mark.long
def test_standings_have_every_pair_every_game_and_what_repeats_them(shell):
    bot = shell.write("first.py", "def play(turn): return turn.default")
    file = shell.write(
        "cup.toml",
        f'game = "dominoes"\ndeals = 4\nmethod = "duplicate"\n'
        f'entrants = ["{bot}", "random", "search?budget=50"]',
    )
    done = shell.run("tournament", "run", file, "--json", "--games-csv", "games.csv")
    first = json.loads(done.stdout)
    assert "expect intervals of roughly" in done.stderr
    assert (len(first["pairs"]), list(first["provenance"]["hashes"])) == (3, ["first"])
    assert len((shell.folder / "games.csv").read_text().splitlines()) == 1 + 4 * 2 * 4
    [again] = shell.json_lines("tournament", "run", file, "--seed", first["provenance"]["seed"])
    assert results(again) == results(first)


def test_a_method_that_does_not_help_is_warned_of(shell):
    file = shell.write(
        "cup.toml",
        'game = "carcassonne"\ndeals = 1\nmethod = "duplicate"\n'
        'entrants = ["random", "random"]\nfield = "random"',
    )
    warnings = shell.run("tournament", "run", file).stderr
    assert "adds more noise than it cancels" in warnings
    assert "No method cancels luck in carcassonne" in warnings


@pytest.mark.long
def test_no_output_replaces_a_file_of_the_users_without_asking(shell):
    shell.run("tournament", "run", cup(shell, {"dice": "random"}, "deals = 1"), "--csv", "own.csv")
    shell.run("tournament", "standings", "--csv", "own.csv")
    roster = shell.write("class.csv", "Name\nAnn\n")
    assert (
        "did not write it" in shell.run("tournament", "standings", "--csv", roster, status=1).stderr
    )
    assert (shell.folder / roster).read_text() == "Name\nAnn\n"
    shell.run("tournament", "standings", "--csv", roster, typed="y\n")
    assert "dice" in (shell.folder / roster).read_text()


@pytest.mark.long
def test_voiding_a_game_twice_stores_one_amendment(shell):
    [first] = shell.json_lines("tournament", "run", cup(shell, {"dice": "random"}, "deals = 2"))
    for reason in ("a misdeal", "again"):
        shell.run(
            "tournament", "void", "cup", f"{first['tournament']['id']}-1-1", "--reason", reason
        )
    [amended] = shell.json_lines("tournament", "standings")
    assert [amendment["reason"] for amendment in amended["amendments"]] == ["a misdeal"]


@pytest.mark.long
def test_the_marks_of_one_tournament_do_not_replace_those_of_another(shell):
    shell.write("book.csv", "Name\nAnn\n")
    entrants = {"Ann": shell.write("a.py", "def play(turn): return turn.default")}
    grades = "--gradebook", "book.csv", "--out", "marked.csv"
    for name, status in (("first", 0), ("second", 1)):
        lines = f'name = "{name}"', "deals = 2", "marks.bands = [{mark = 5}]", "time.move = 60"
        file = cup(shell, entrants, *lines)
        shell.run("tournament", "run", file)
        done = shell.run("tournament", "grades", file, *grades, status=status)
    assert "a gradebook for second" in done.stderr
    assert (shell.folder / "marked.csv").read_text().split() == ["Name,first", "Ann,5"]


@pytest.mark.long
def test_without_a_hall_a_contest_is_marked_and_an_appeal_changes_one_entrant_alone(shell):
    good = "def play(turn): return turn.default"
    bands = (
        'marks.bands = [{mark = 5}, {mark = 9, above = "Random"}]',
        "marks.contest = true",
        "time.move = 60",
    )
    entrants = {
        "Ann Lee": shell.write("a.py", good),
        "Bo Wu": shell.write("b.py", "import nothing"),
    }
    file = cup(shell, entrants | {"random": "random"}, "deals = 3", *bands)
    assert "Bo Wu fails at its first move" in shell.run("tournament", "run", file).stderr
    shell.write("book.csv", "Nom;Prénom;Note\nLee;Ann;\nWu;Bo;\n=1+1;x;\n")
    shell.run("tournament", "grades", file, "--gradebook", "book.csv", "--pages", "pages")
    marked = (shell.folder / "book-marked.csv").read_text().split()
    assert marked == ["Nom;Prénom;Note", "Lee;Ann;5", "Wu;Bo;0", "'=1+1;x;"]
    assert "No module named" in (shell.folder / "pages/Bo Wu.html").read_text()
    shell.write("b.py", good)
    appeal = "tournament", "rerun", file, "bo wu", "--reason", "a wrong file"
    assert "--latest" in shell.refusal(*appeal)
    assert "Warning" in shell.run(*appeal, "--latest").stderr
    [first], [amended] = (
        shell.json_lines("tournament", "standings", *it) for it in (["--first"], [])
    )
    before, after = ({row["name"]: row for row in it["rows"]} for it in (first, amended))
    assert (before["Bo Wu"]["forfeits"], after["Bo Wu"]["forfeits"]) == ({"crash": 12}, {})
    assert before["Ann Lee"]["mean"] == after["Ann Lee"]["mean"]
    shell.run("tournament", "void", file, f"{first['tournament']['id']}-2-1", "--reason", "seen")
    listed = shell.run("tournament", "standings", "--games-csv", "-").stdout.lstrip("\ufeff")
    rows = list(csv.DictReader(listed.splitlines()))
    assert {row["deal"] for row in rows} == {"1", "3"}
    assert [row["forfeit"] for row in rows if row["entrant"] == "Bo Wu"] == [""] * 8
    cup(shell, entrants | {"random": "random", "Cy": "heuristic"}, "deals = 3", *bands)
    assert "Bo Wu is not as it was" in shell.refusal(
        "tournament", "rerun", file, "Cy", "--reason", "late"
    )
