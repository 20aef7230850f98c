"""Contests within a class, with hand-ins from a download and students who come and go."""

import zipfile

import pytest

from tests.support.bots import SOURCES
from tests.support.shell import wait_for

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]

MOODLE = "Identifier,Full name,Email address,Group,Grade\nParticipant 11,Ann Lee,a@x.example,A,\n"
GAME = "--game", "dominoes"
TERMS = 'game = "dominoes"\ndeals = 2\noptions.deals = 1\ntime.move = 60\n'


def test_a_download_is_taken_in_and_late_students_join_and_names_are_kept_apart(hall):
    shell = hall.shell
    url = shell.run("account", "add", "--from", shell.write("a.csv", MOODLE)).stdout.split(",")[-4]
    shell.run("submissions", "terms", shell.write("terms.toml", TERMS), "--packages", "NumPy; rich")
    assert "not installed" in shell.refusal("submissions", "terms", *GAME, "--packages", "nothing")
    with zipfile.ZipFile(shell.folder / "all.zip", "w") as download:
        source = f"import rich\n{SOURCES['bot.py']}"
        download.writestr("Ann Lee_11_assignsubmission_file/bot.py", source)
        download.writestr("No One_12_assignsubmission_file/bot.py", source)
    for said in ("accepted", "unchanged"):
        taken = shell.run("submissions", "import", "all.zip", *GAME, status=1)
        assert (said in taken.stdout, "No One" in taken.stderr) == (True, True)
    extended = shell.run("submissions", "extend", "ann lee", "2099/01/02 9h30", *GAME).stdout
    assert "2099-01-02 09:30" in extended
    new_url = shell.run("account", "password", "--url", url).stdout.strip()
    assert "refuses" in shell.refusal("submissions", "list", *GAME, "--url", url)
    assert "active" in shell.run("submissions", "list", *GAME, "--url", new_url).stdout

    shell.write("cup.toml", TERMS + 'entrants = ["section:a"]\nwait = 900')
    waiting = shell.start("tournament", "run", "cup.toml", "--stack")
    [[first]] = wait_for(lambda: [it for it in shell.json_lines("tournament", "status") if it])
    waiting.kill()
    shell.run(
        "account",
        "add",
        "--from",
        shell.write("a.csv", MOODLE + "Participant 12,Bo Wu,b@x.example,A,\n"),
    )
    broken = shell.write("broken.py", "import nothing")
    shell.write(
        "cup.toml",
        TERMS + f'entrants = ["section:a", "{broken}"]\nsubmissions = true\nsandbox = false',
    )
    [standings] = shell.json_lines("tournament", "run", "cup.toml", "--stack")
    assert standings["tournament"]["id"] == first["id"]
    forfeits = {row["name"]: row["forfeits"] for row in standings["rows"]}
    assert forfeits == {"Ann Lee": {}, "Bo Wu": {"absent": 2}, "broken": {"crash": 2}}

    shell.write("cup.toml", TERMS + 'entrants = ["*"]\nsubmissions = true')
    shell.run("tournament", "run", "cup.toml", "--stack")
    assert first["id"] in shell.refusal("tournament", "standings", "cup")
    shell.run("account", "remove", "Ann Lee")
    assert "still has hand-ins" in shell.refusal("account", "add", "Ann Lee")
    shell.run("account", "add", "--from", "a.csv")
    assert "accepted" in shell.run("submissions", "list", *GAME).stdout
    shell.run("account", "erase", "a@x.example", typed="y\n")
    namesake = shell.run("account", "add", "Ann Lee").stdout.strip()
    shell.run("course", "join", "Ann Lee")
    assert shell.run("records", "export", "--url", namesake).stdout == ""
    assert shell.json_lines("submissions", "list", *GAME, "--url", namesake)[0]["versions"] == []
    shell.run("table", "create", "dominoes", "--url", namesake)
    shell.run("account", "erase", "ann lee", typed="y\n")
    kept = (it for name in ("logs", "reports") for it in hall.home.folder(name).iterdir())
    assert [it.name for it in kept if b"Ann Lee" in it.read_bytes()] == []


def test_an_appeal_plays_the_version_that_counts_and_lists_its_games(hall):
    shell = hall.shell
    shell.run("account", "add", "--from", shell.write("a.csv", "Name,ID\nAnn,105\n"))
    url = shell.run("account", "reset", "105").stdout.strip()
    shell.run("submissions", "terms", shell.write("terms.toml", TERMS))
    shell.run("submissions", "extend", "Ann", "2099-01-02 09:30", *GAME)
    shell.run("submit", shell.write("bot.py", SOURCES["bot.py"]), *GAME, "--url", url)
    shell.write("cup.toml", TERMS + 'entrants = ["*", "random"]\nsubmissions = true')
    [first] = shell.json_lines("tournament", "run", "cup.toml", "--stack")
    shell.run("submit", shell.write("bot.py", SOURCES["bot.py"] + "# 2\n"), *GAME, "--url", url)
    appeal = "tournament", "rerun", "cup", "Ann", "--reason", "an extension"
    assert "played again with version 2" in shell.run(*appeal).stdout
    for words, is_first in (([], False), (["--first"], True)):
        listed = shell.run("tournament", "standings", "cup", "--games-csv", "-", *words).stdout
        own = [line for line in listed.splitlines() if ",Ann," in line]
        assert {line.startswith(first["tournament"]["id"]) for line in own} == {is_first}
