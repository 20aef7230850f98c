"""`parlour mark` and `parlour bot mark`, which need no hall."""

import csv
import json
import shutil
import zipfile

import pytest

from tests.support.class_bots import BOTS, HOUSE, TERMS, marks_from_scores, write_bots
from tests.support.class_lists import CANVAS, CASES, needs_cases
from tests.support.shell import wait_for

CLASS = 'name = "Bot"\nsubmissions = true\n'
FILE = f'{CLASS}entrants = ["*", {HOUSE}]\n{TERMS}'
QUICK = f"""{CLASS}entrants = ["*", "random"]
game = "dominoes"
deals = 20
seed = 1
options.deals = 1
marks.bands = [{{mark = 100}}]
marks.failed = 5
"""
LATE = 'deadline = "2020-03-19 17:00"\ntimezone = "UTC"\nlate.per_day = 10\n'
NAMES = "Ann Lee", "Bo Wu", "Cy Orr", "Di Fox", "Ed Poe"
CRASHER = "def play(turn):\n    raise KeyError('<b>')\n"


def write_class(shell, terms, hand_ins, names=NAMES):
    rows = (f"{name},710{NAMES.index(name)},S700{NAMES.index(name)},,A,\n" for name in names)
    shell.write("book.csv", CANVAS + "".join(rows))
    shell.write("hw.toml", terms)
    shutil.rmtree(shell.folder / "in", ignore_errors=True)
    for name, source in hand_ins.items():
        (shell.folder / "in" / name).parent.mkdir(exist_ok=True, parents=True)
        shell.write(f"in/{name}", source)


def mark(shell, *words, download="in", book="book.csv", status=0):
    """Return the marks by student, and what the command said."""
    command = "mark", "hw.toml", download, "--gradebook", book, "--json"
    done = shell.run(*command, *words, status=status)
    return {each["player"]: each for each in json.loads(done.stdout)["marks"]}, done.stderr


def values(marks):
    return [each["mark"] for each in marks.values()]


def column(path):
    return [row[-1] for row in csv.reader(path.read_text("utf-8-sig").splitlines())]


def gradescope_export(submissions):
    """Each submission is a bot, a time and its students' names."""
    files, lines = {}, []
    for number, (source, time, *names) in enumerate(submissions):
        files[f"submission_{number}/bot.py"] = source
        lines += f"submission_{number}:", f"  :created_at: {time}.000000000 Z", "  :submitters:"
        lines += (f"  - :name: {name}" for name in names)
    return files | {"submission_metadata.yml": "\n".join(lines)}


def test_a_download_becomes_marks_pages_and_a_gradebook(shell):
    hand_ins = [
        (BOTS["first"], "2020-03-19 16:59:00", "Ann Lee"),
        (BOTS["first"], "2020-03-20 17:01:00", "Bo Wu"),
        (CRASHER, "2020-03-19 12:00:00", "Cy Orr"),
    ]
    write_class(shell, QUICK + LATE, gradescope_export(hand_ins), NAMES[:4])
    marks, _ = mark(shell, "--pages", "pages")
    assert values(marks) == [100, 80, 5, 0]
    assert column(shell.folder / "book-marked.csv") == ["Bot (502)", "100", "80", "5", "0"]
    assert "late, which costs 20" in (shell.folder / "pages/Bo Wu.html").read_text()
    assert "&lt;b&gt;" in (shell.folder / "pages/Cy Orr.html").read_text()
    again, said = mark(shell, "--handed-in", "s7001", "On time")
    assert (values(again), "no game is played again" in said) == ([100, 100, 5, 0], True)


@pytest.mark.long
def test_the_marks_and_the_gradebook_are_those_of_a_hall(hall):
    shell = hall.shell
    write_bots(shell)
    hand_ins = [
        (BOTS["first"], "2020-03-19 16:59:00", "Ann Lee"),
        (BOTS["last"], "2020-03-20 17:01:00", "Bo Wu"),
        (CRASHER, "2020-03-19 12:00:00", "Cy Orr"),
        (BOTS["last"] + "# mine\n", "2020-03-19 12:00:00", "Di Fox"),
    ]
    write_class(shell, FILE + LATE, gradescope_export(hand_ins))
    marks, _ = mark(shell)
    earned = marks_from_scores(shell)
    assert values(marks) == [earned["first"], round(earned["last"] - 20, 1), 0, earned["last"], 0]

    shell.run("account", "add", "--from", "book.csv")
    shell.run("submissions", "terms", "hw.toml")
    shell.run("submissions", "import", "in")
    shell.run("tournament", "run", "hw.toml", "--stack")
    [halls] = shell.json_lines("tournament", "grades", "Bot", "--stack", "--out", "halls.csv")
    for each in (*halls, *marks.values()):
        each.pop("tournament")
    assert {each["player"]: each for each in halls} == marks
    assert (shell.folder / "halls.csv").read_text() == (
        shell.folder / "book-marked.csv"
    ).read_text()


@pytest.mark.long
def test_a_kill_and_other_classmates_move_no_mark(shell):
    write_bots(shell)
    earned = marks_from_scores(shell)
    hand_ins = {f"{name}.py": source for name, source in zip(NAMES, BOTS.values(), strict=False)}
    write_class(shell, FILE, hand_ins, NAMES[:4])
    running = shell.start("mark", "hw.toml", "in", "--gradebook", "book.csv", "--workers", 1)
    wait_for(lambda: len([*shell.folder.glob("home/classes/*/*.result")]) > 4, 200)
    running.kill()
    running.communicate()
    marks, said = mark(shell)
    assert values(marks) == list(earned.values())
    assert "games are to be played" in said
    assert "1,200 games" not in said

    del hand_ins["Ann Lee.py"]
    hand_ins["Ed Poe.py"] = BOTS["first"] + "# mine\n"
    write_class(shell, FILE, hand_ins, NAMES[:0:-1])
    again, said = mark(shell)
    assert again.pop("Ed Poe")["mark"] == marks.pop("Ann Lee")["mark"]
    assert (again, "300 games are to be played" in said) == (marks, True)


@pytest.mark.long
def test_a_version_that_comes_after_the_pages_meets_other_deals(shell):
    write_class(shell, FILE, {"Ann Lee.py": BOTS["first"], "Bo Wu.py": BOTS["last"]}, NAMES[:2])
    before, _ = mark(shell, "--pages", "pages")
    shell.write("in/Bo Wu.py", BOTS["last"] + "# now that I have seen my games\n")
    after, _ = mark(shell)
    assert after["Ann Lee"] == before["Ann Lee"]
    assert "other deals" in after["Bo Wu"]["reason"]
    assert after["Bo Wu"]["mark"] != before["Bo Wu"]["mark"]


@pytest.mark.long
def test_no_mark_is_guessed(shell):
    hand_ins = {"leeann_LATE_7100_1_bot.py": BOTS["first"], "stranger_9_2_bot.py": BOTS["first"]}
    write_class(shell, QUICK + LATE, hand_ins, NAMES[:2])
    marks, said = mark(shell, status=1)
    assert column(shell.folder / "book-marked.csv") == ["Bot (502)", "", ""]
    assert "Not marked: stranger_9" in said
    assert "--handed-in gives the time" in said
    assert "may be among those that were not taken in" in marks["Bo Wu"]["reason"]
    (shell.folder / "in/stranger_9_2_bot.py").unlink()
    assert values(mark(shell, "--handed-in", "Ann Lee", "2020-03-19 18:00")[0]) == [90, 0]
    shell.write("hw.toml", f"{QUICK}late.per_day = 10\n")
    assert "no deadline, so no hand-in is late" in mark(shell)[1]


@pytest.mark.parametrize(
    ("terms", "words", "refusal"),
    [
        (QUICK.replace("submissions = true", ""), (), "write submissions = true"),
        (QUICK.partition("marks.")[0], (), "no [marks] table"),
        (f"{QUICK}marks.contest = true", (), "need a hall"),
        (QUICK, ("--column", "Final Score"), "Final Score"),
        (QUICK, ("--handed-in", "Zed", "on-time"), "'Zed' is no student"),
    ],
    ids=["no hand-ins", "no marks", "a contest", "a dropped heading", "a stranger"],
)
def test_a_mistake_is_refused_before_anything_plays(shell, terms, words, refusal):
    write_class(shell, terms, {"Ann Lee.py": BOTS["first"]})
    assert refusal in shell.refusal("mark", "hw.toml", "in", "--gradebook", "book.csv", *words)
    assert not (shell.folder / "home/classes").exists()


@pytest.mark.long
@needs_cases
@pytest.mark.parametrize(
    ("download", "book", "status", "expected"),
    [
        ("canvas-numbered-files", "canvas-class.csv", 0, [100, 0, 0]),
        ("canvas-numbered-files", "canvas-final-exam.csv", 0, [100, 0]),
        ("canvas-numbered-files", "canvas-one-other-assignment.csv", 0, [100, 0]),
        ("canvas-numbered-files", "canvas-nickname.csv", 0, [100, 0]),
        ("canvas-group", "canvas-class.csv", 1, [None] * 3),
        ("moodle-groups", "moodle-en.csv", 1, [None] * 2),
        ("moodle-zip-and-report", "moodle-en.csv", 0, [100, 0]),
        ("moodle-zip-and-report", "moodle-de.csv", 0, [100]),
        ("moodle-zip-and-report", "moodle-gradebook.csv", 0, [100]),
        ("blackboard-underscore", "blackboard.xls", 0, [5, 0, 5]),
        ("blackboard-two-attempts", "blackboard.xls", 0, [0, 100, 0]),
        ("brightspace", "brightspace.csv", 0, [100]),
    ],
)
def test_the_platforms_samples_are_marked(shell, download, book, status, expected):
    shell.write("hw.toml", QUICK.replace('"Bot"', '"Final bot"'))
    files = {"download": CASES / f"downloads/{download}.zip", "book": CASES / "gradebooks" / book}
    marks, said = mark(shell, "--out", "filled", status=status, **files)
    assert values(marks) == expected
    assert "The marks are in" in said
    assert b"(501)" not in (shell.folder / "filled").read_bytes()


@needs_cases
def test_a_column_with_other_points_is_refused(shell):
    write_class(shell, QUICK.replace('"Bot"', '"Final bot"'), {"Ilona Varga.py": BOTS["first"]})
    book = CASES / "gradebooks/canvas-week-one.csv"
    assert "20" in shell.refusal("mark", "hw.toml", "in", "--gradebook", book, "--out", "filled")


@pytest.mark.long
def test_a_teams_work_gives_each_member_the_mark(shell):
    write_class(shell, QUICK, {}, NAMES[:3])
    with zipfile.ZipFile(shell.folder / "in.zip", "w") as download:
        download.writestr("teamowl_7100_1_bot.py", BOTS["first"])
    shell.write("teams.csv", "Name,Pair\nAnn Lee,Team Owl\nCy Orr,Team Owl\nBo Wu,\n")
    assert "give the teams with --teams" in mark(shell, download="in.zip", status=1)[1]
    mark(shell, "--teams", "teams.csv", "--team-column", "Pair", "--pages", "p", download="in.zip")
    assert column(shell.folder / "book-marked.csv")[1:] == ["100", "0", "100"]
    assert {path.stem for path in (shell.folder / "p").iterdir()} == set(NAMES[:3])


def test_a_student_sees_the_mark_to_expect(shell):
    write_bots(shell)
    shell.write("hw.toml", QUICK)
    said = shell.run("bot", "mark", "first.py", "hw.toml").stdout
    assert said.startswith("The mark to expect is 100. Its 95 % interval is 100 to 100.")
    failed = shell.run("bot", "mark", shell.write("bad.py", CRASHER), "hw.toml", status=None)
    assert (bool(failed.returncode), "fails its trial" in failed.stderr) == (True, True)


@pytest.mark.long
def test_a_student_never_meets_the_deals_of_the_files_seed(shell):
    write_class(shell, FILE, {"Ann Lee.py": BOTS["first"]}, NAMES[:1])
    found = [*mark(shell)[0].values()]
    for _ in range(2):
        found += shell.json_lines("bot", "mark", "in/Ann Lee.py", "hw.toml")
    assert len({each["reason"] for each in found}) == 3
    assert all(each["interval"][0] <= each["mark"] <= each["interval"][1] for each in found)


@pytest.mark.long
def test_copies_are_listed_with_a_hall_and_without(hall):
    shell = hall.shell
    renamed = "def play(t):\n    moves = list(t.legal)\n    return moves[len(moves) >> 1]\n"
    borrower = "from parlour_dominoes.bots.heuristic import heuristic as play\n"
    sources = BOTS["middle"], renamed, borrower, BOTS["drawing"], BOTS["drawing"]
    hand_ins = {f"{name}.py": source for name, source in zip(NAMES, sources, strict=True)}
    write_class(shell, f"{QUICK}limits.house_bots = true\n", hand_ins)
    [found] = shell.json_lines("mark", "hw.toml", "in", "--gradebook", "book.csv")
    assert [(each["name"], each["other"], each["agreed"]) for each in found["alike"]] == [
        ("Ann Lee", "Bo Wu", 200),
        ("Bo Wu", "Ann Lee", 200),
        ("Cy Orr", "heuristic", 200),
    ]
    shell.run("account", "add", "--from", "book.csv")
    shell.run("submissions", "terms", "hw.toml")
    shell.run("submissions", "import", "in")
    assert shell.json_lines("submissions", "alike") == [found["alike"]]
    said = shell.run("submissions", "alike", "--starter", "in/Ann Lee.py").stdout
    assert ("the house bot heuristic" in said, "Bo Wu" in said) == (True, False)
