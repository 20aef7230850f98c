"""A whole term through the commands, with a second course beside it."""

import csv
import io
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from parlour import read_records
from tests.support.class_bots import BOTS, HOUSE, TERMS, marks_from_scores, write_bots
from tests.support.shell import wait_for

pytestmark = [pytest.mark.long, pytest.mark.timeout(1800)]

HEADINGS = "Student,ID,SIS User ID,SIS Login ID,Section,Pair\n"
ROWS = {
    "Ann Lee": '"Lee, Ann",7101,S1001,alee,A,Owls\n',
    "Bo Wu": '"Wu, Bo",7102,S1002,bwu,A,Owls\n',
    "Cy Ode": '"Ode, Cy (Sid) 🙂",7103,S1003,code,A,Foxes\n',
    "Di Roy": '"Roy, Di",7104,S1004,droy,B,Foxes\n',
    "Ed Sa": '"Sa, Ed",7105,S1005,esa,B,Hares\n',
    "Flo Tan": '"Tan, Flo",7106,S1006,ftan,B,\n',
    "Gus Um": '"Um, Gus",7107,S1007,gum,B,Hares\n',
}
ASSIGNMENT = f'{TERMS}entrants = ["*", {HOUSE}]\nsubmissions = true\n'
HW1, HW2 = (("--assignment", name) for name in ("hw1", "hw2"))


class Term:
    def __init__(self, shell):
        self.shell, self.urls = shell, {}

    def add_class(self, names, *words):
        self.shell.write("class.csv", HEADINGS + "".join(ROWS[name] for name in names))
        done = self.shell.run("account", "add", "--from", "class.csv", *words)
        self.urls |= {row["Name"]: row["URL"] for row in csv.DictReader(io.StringIO(done.stdout))}
        return done.stderr

    def run(self, who, *words, **options):
        return self.shell.run(*words, "--url", self.urls[who], **options)

    def refusal(self, who, *words):
        return self.shell.refusal(*words, "--url", self.urls[who])

    def json(self, who, *words):
        return json.loads(self.run(who, *words, "--json").stdout)

    def mark(self, name):
        """Measure an assignment as its teacher, and return what the command says first."""
        return self.run("teacher", "tournament", "run", f"{name}.toml").stderr

    def marks(self, name, *words):
        found = self.json("teacher", "tournament", "grades", name, *words)
        return {mark["player"]: mark["mark"] for mark in found}

    def statuses(self, assignment):
        listed = self.json("assistant", "submissions", "list", *assignment)
        return {own["owner"]: own["status"] for own in listed}


def in_hours(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).isoformat()


def test_a_term(hall):
    term, shell = Term(hall.shell), hall.shell
    write_bots(shell)
    earned = marks_from_scores(shell)
    assert "closed to visitors" in term.add_class(list(ROWS)[:6])
    for role in ("teacher", "assistant"):
        term.urls[role] = shell.run("course", "staff", role, role).stdout.strip()
    shell.write("hw1.toml", ASSIGNMENT + "late = {per_hour = 5, most = 12}\n")
    shell.write("hw2.toml", ASSIGNMENT + 'late.per_day = "50%"\n')
    for name in ("hw1", "hw2"):
        term.run("teacher", "submissions", "terms", f"{name}.toml", "--deadline", in_hours(5))
    first = first_assignment(term, earned)
    second_assignment_in_pairs(term, earned)
    del first["Bo Wu"]
    assert term.marks("hw1") == first
    assistants_do_not_run_the_hall(term)
    classmates_have_nicknames(term)
    a_second_course_sees_none_of_it(term)
    the_course_ends(term)


def first_assignment(term, earned):
    shell = term.shell
    assert "hw1 or hw2" in term.refusal("Ann Lee", "submit", "first.py", "--game", "dominoes")
    for who, bot in (
        ("Ann Lee", "first"),
        ("Bo Wu", "first"),
        ("Flo Tan", "last"),
        ("assistant", "last"),
    ):
        term.run(who, "submit", f"{bot}.py", *HW1)
    term.run("assistant", "submissions", "extend", "S1005", in_hours(2), *HW1)
    assert "has not passed" in term.mark("hw1")
    assert term.json("Ed Sa", "submissions", "list", *HW1)["deadline"] > in_hours(4)

    term.run("teacher", "submissions", "terms", *HW1, "--deadline", "now")
    declined = term.run("Bo Wu", "submit", "middle.py", *HW1, typed="n\n", status=1)
    assert "costs 5 marks" in declined.stderr
    term.run("Bo Wu", "submit", "middle.py", *HW1, typed="y\n")
    term.run("Cy Ode", "submit", "last.py", *HW1, "--late")
    term.run("assistant", "submit", "drawing.py", *HW1, "--student", "droy")
    said = term.add_class(name for name in ROWS if name != "Flo Tan")
    assert re.search("Joined.*: Gus Um.*\nLeft.*: Flo Tan", said)
    assert "still in the course" in term.refusal("Flo Tan", "submit", "first.py", *HW1)
    assert term.statuses(HW1) == {
        "Ann Lee": "accepted",
        "assistant": "accepted",
        "Bo Wu": "late",
        "Cy Ode": "late",
        "Di Roy": "accepted",
        "Ed Sa": "not yet",
        "Flo Tan": "left",
        "Gus Um": "missing",
    }

    assert "still open for 1 student: Ed Sa" in term.mark("hw1")
    expected = {
        "Ann Lee": earned["first"],
        "Bo Wu": round(earned["middle"] - 5, 1),
        "Cy Ode": round(earned["last"] - 5, 1),
        "Di Roy": earned["drawing"],
        "Ed Sa": None,
        "Gus Um": 0,
    }
    assert term.marks("hw1", "--publish") == expected
    shell.run("tournament", "grades", "hw1", "--out", "marked.csv")
    book = csv.DictReader(io.StringIO((shell.folder / "marked.csv").read_text("utf-8-sig")))
    assert [row["hw1"] for row in book if row["ID"] in ("7101", "7105")] == [
        f"{earned['first']:g}",
        "",
    ]

    term.run("assistant", "submissions", "extend", "Cy Ode", in_hours(1), *HW1)
    term.run(
        "assistant", "submissions", "override", "Gus Um", "excused", "--reason", "joined late", *HW1
    )
    term.run(
        "assistant", "submissions", "override", "Di Roy", "77,5", "--reason", "our fault", *HW1
    )
    assert "no game is played again" in term.mark("hw1")
    assert term.json("Cy Ode", "submissions", "list", *HW1)["mark"] == expected["Cy Ode"]
    said = term.run("teacher", "tournament", "grades", "hw1", "--publish").stderr
    assert f"Cy Ode: from {expected['Cy Ode']:g} to {earned['last']:g}" in said
    expected |= {"Cy Ode": earned["last"], "Di Roy": 77.5, "Gus Um": None}
    assert term.marks("hw1") == expected
    for who, status in (("Di Roy", "marked"), ("Gus Um", "excused")):
        own = term.json(who, "submissions", "list", *HW1)
        assert (own["status"], own["mark"]) == (status, expected[who])
    history = term.run("assistant", "submissions", "history", *HW1).stdout
    assert re.search(r"assistant +Di Roy +set the mark to 77.5: our fault", history)
    assert re.search(r"teacher +Cy Ode +published the mark: from", history)

    shell.run("account", "remove", "Ann Lee")
    term.add_class(name for name in ROWS if name != "Flo Tan")
    return expected


def second_assignment_in_pairs(term, earned):
    """The marks of the first have been published, so this one's seed gives it other deals."""
    shell = term.shell
    term.run("Ann Lee", "submit", "first.py", *HW2)
    term.run("teacher", "submissions", "teams", "--from", "class.csv", "--column", "Pair", *HW2)
    term.run("Bo Wu", "submit", "last.py", *HW2)
    own = term.json("Ann Lee", "submissions", "list", *HW2)
    assert (own["active"], own["teammates"], len(own["versions"])) == (2, ["Bo Wu"], 2)
    term.run("teacher", "submissions", "terms", *HW2, "--deadline", "now")
    with zipfile.ZipFile(shell.folder / "canvas.zip", "w") as download:
        download.writestr("foxes_LATE_7103_1_bot.py", BOTS["middle"])
        download.writestr("hares_7105_2_bot.py", BOTS["drawing"])
        download.writestr("owls_7101_3_bot.py", BOTS["drawing"])
    forecast = term.run(
        "assistant", "submissions", "import", "canvas.zip", *HW2, "--dry-run"
    ).stdout
    assert re.search("Cy Ode: .*flagged late.*no mark until", forecast)
    assert re.search("Ann Lee: .*version 2, which the hall has, still counts", forecast)
    term.run("assistant", "submissions", "import", "canvas.zip", *HW2)
    term.mark("hw2")
    assert term.marks("hw2")["Di Roy"] is None
    term.run("assistant", "submissions", "time", "Foxes", 1, "now", *HW2)

    alone = shell.json_lines("tournament", "status", "alone")[0]["id"]
    shell.run("tournament", "grades", alone, "--pages", "shown")
    for name, source in BOTS.items():
        shell.write(f"{name}.py", f"{source}# the same bot, after the first deals were shown\n")
    again = marks_from_scores(shell)
    assert again != earned
    pairs = {
        "Ann Lee Bo Wu": again["last"],
        "Cy Ode Di Roy": round(again["middle"] / 2, 2),
        "Ed Sa Gus Um": again["drawing"],
    }
    expected = {name: mark for names, mark in pairs.items() for name in ROWS if name in names}
    assert term.marks("hw2", "--publish") == expected
    shell.run("account", "erase", "Bo Wu", typed="y\n")
    del expected["Bo Wu"]
    assert term.marks("hw2") == expected
    term.run("Ann Lee", "submissions", "download", 2, *HW2, "--out", "kept.zip")
    assert zipfile.ZipFile(shell.folder / "kept.zip").namelist() == ["last.py"]


def assistants_do_not_run_the_hall(term):
    for words in (
        ("submissions", "terms", *HW1, "--deadline", "none"),
        ("submissions", "teams", "Bats", "Ed Sa", *HW1),
        ("tournament", "run", "hw1.toml"),
        ("tournament", "grades", "hw1", "--withdraw"),
        ("course", "staff", "assistant", "teacher"),
        ("account", "reset", "Ann Lee"),
        ("privacy", "--results", "open"),
    ):
        refused = term.run("assistant", *words, status=1)
        assert "only" in refused.stderr.splitlines()[-1]


def classmates_have_nicknames(term):
    term.shell.write(
        "cup.toml",
        'game = "dominoes"\ndeals = 2\noptions.deals = 1\ntime.move = 60\n'
        'entrants = ["*"]\nsubmissions = true',
    )
    term.run("teacher", "tournament", "run", "cup.toml", *HW1)
    seen = "".join(
        term.run("Ann Lee", *words).stdout
        for words in (
            ("tournament", "status", "--json"),
            ("tournament", "standings", "cup", "--json"),
            ("tournament", "standings", "hw1", "--json"),
            ("records", "export", "--tournament", "cup"),
            ("records", "list", "--player", "Cy Ode", "--json"),
            ("submissions", "ladder", *HW1),
            ("leaderboard", "dominoes"),
        )
    )
    assert ("Ann Lee" in seen, "student-" in seen) == (True, True)
    assert [name for name in ROWS if name in seen] == ["Ann Lee"]
    assert "Cy Ode" in term.run("assistant", "records", "export", "--tournament", "cup").stdout


def a_second_course_sees_none_of_it(term):
    shell, other = term.shell, ("--course", "evening")
    shell.run("course", "add", "Evening")
    shell.write(
        "evening.csv",
        HEADINGS + ROWS["Ann Lee"].replace(",A,", ",E,") + '"Vo, Hal",7201,S2001,hvo,E,\n',
    )
    assert "--course" in shell.refusal("account", "add", "--from", "evening.csv")
    [row] = csv.DictReader(
        io.StringIO(shell.run("account", "add", "--from", "evening.csv", *other).stdout)
    )
    term.urls["Hal Vo"] = row["URL"]
    term.urls["tutor"] = shell.run("course", "staff", "tutor", "teacher", *other).stdout.strip()
    term.run("tutor", "submissions", "terms", "hw1.toml")
    assert "hw1 in Evening" in term.refusal("Ann Lee", "submissions", "list", *HW1)
    assert term.json("Ann Lee", "submissions", "list", *HW1, *other)["versions"] == []
    assert re.search(r"Ann Lee.* E ", term.run("tutor", "account", "list", "--students").stdout)
    assert re.search(r"Ann Lee.* A ", term.run("teacher", "account", "list", "--students").stdout)
    [marking] = shell.json_lines("tournament", "status", "hw1", "--stack")
    [cup] = shell.json_lines("tournament", "status", "cup", "--stack")
    for who in ("Hal Vo", "tutor"):
        assert term.json(who, "tournament", "status") == []
        assert [terms["course"] for terms in term.json(who, "submissions", "assignments")] == [
            "Evening"
        ]
        assert term.run(who, "records", "export", "--player", "Ann Lee").stdout == ""
        assert "no course" in term.refusal(who, "submissions", "list", *HW1, "--course", "main")
        for tournament in (marking, cup):
            assert "no finished game" in term.refusal(
                who, "records", "export", f"{tournament['id']}-1-1"
            )
    assert "no student" in term.refusal("tutor", "submissions", "log", "--student", "Cy Ode")
    assert (
        term.run("tutor", "submissions", "log", "--student", "Ann Lee").stdout.count("dominoes")
        == 0
    )


def the_course_ends(term):
    shell, main = term.shell, ("--course", "main")
    term.run("teacher", "course", "archive", "main")
    assert "archived" in term.refusal("Ann Lee", "submit", "first.py", *HW2, *main, "--late")
    assert "archived" in term.refusal(
        "assistant", "submissions", "extend", "Ed Sa", "2099-01-01", *HW1
    )
    term.run("Ann Lee", "submit", "first.py")
    term.run("teacher", "course", "export", "main", "kept")
    kept = shell.folder / "kept"
    assert zipfile.ZipFile(kept / "assignments/hw1/Flo Tan/1.zip").namelist() == ["last.py"]
    assert sum("77.5" in path.read_text() for path in kept.glob("tournaments/*/marks.csv")) == 1
    shell.run("verify", kept / "games.jsonl")
    played = {
        record.id for record in read_records(kept / "games.jsonl") if "Ann Lee" in record.players
    }
    assert {path.stem for path in kept.glob("logs/Ann Lee/*.log")} >= played != set()
    shell.run("course", "erase", "main", typed="y\n")
    assert shell.run("account", "list").stdout.splitlines() == [
        "Ann Lee",
        "assistant",
        "Hal Vo",
        "local",
        "teacher",
        "tutor",
    ]
    wait_for(lambda: shell.json_lines("tournament", "status", "--stack") == [[]])
    assert term.json("Ann Lee", "submissions", "list")["active"] == 1
