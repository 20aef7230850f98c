import csv
import json

import pytest

from tests.support.hall import Hall
from tests.support.shell import EXAMPLES, wait_for

ROSTER = "Class 3B;;\r\n;;\r\nNom;Prénom;Note\r\nDupré;Zoë;12,5\r\nO’Neill;Seán;14\r\n;;\r\n"


@pytest.fixture
def class_hall(tmp_path):
    """A hall of its own, since a class list closes a hall to visitors."""
    with Hall(tmp_path) as hall:
        yield hall
        hall.shell.end_background()


@pytest.mark.long
def test_a_teacher_enrols_a_class_whose_bot_finds_games_and_is_ranked(class_hall):
    shell = class_hall.shell
    (shell.folder / "class.csv").write_text(ROSTER, "utf-8-sig", newline="")
    shell.run("account", "add", "--from", "class.csv", "--out", "keys.csv")
    keys = shell.folder / "keys.csv"
    urls = {it["Name"]: it["URL"] for it in csv.DictReader(keys.read_text("utf-8-sig").split("\n"))}
    assert (list(urls), keys.stat().st_mode & 0o777) == (["Zoë Dupré", "Seán O'Neill"], 0o600)
    assert "'" not in urls["Seán O'Neill"]
    again = shell.run("account", "add", "--from", "class.csv")
    assert again.stdout == "Name,Password,URL,Student,Id,Email\n"
    assert "In the course already: 2 students." in again.stderr
    assert "exists" in shell.refusal("account", "add", "Ann Other", "--out", "class.csv")

    url, wish = urls["Zoë Dupré"], ["--game", "dominoes", "--option", "deals=3"]
    bot = shell.start(
        "bot", "run", EXAMPLES / "lowest.py", "--url", url, *wish, "--at-once", 2, "--wait", 0
    )
    assert ["the scores are" in bot.stdout.readline() for _ in range(4)] == [False, *[True] * 3]
    bot.terminate()
    assert bot.wait() == 0
    assert shell.json_lines("table", "list", "--player", "zoë dupré", "--state", "waiting") == []

    [row] = [it for it in shell.json_lines("leaderboard", "dominoes") if it["player"] in urls]
    assert sum(row["results"].values()) >= 2
    assert "Zoë Dupré" in shell.run("leaderboard").stdout
    exported = shell.run("records", "export", "--url", url).stdout
    assert all("Zoë Dupré" in json.loads(line)["players"] for line in exported.splitlines())
    assert "verified" in shell.run("verify", shell.write("mine.jsonl", exported)).stdout
    assert json.loads(exported.splitlines()[0])["id"] in shell.run("records", "list").stdout
    assert shell.run("records", "export", "--url", urls["Seán O'Neill"]).stdout == ""


def test_an_operator_creates_shows_boots_starts_and_watches_a_private_table(hall):
    shell = hall.shell
    shell.run("account", "add", "Åsa")
    terms = "--private", "--bot", "random", "--reserve", "åsa", "--option", "deals=1"
    [table] = shell.json_lines("table", "create", "dominoes", *terms)
    assert "Åsa (reserved)" in shell.run("table", "show", table["id"]).stdout
    [booted] = shell.json_lines("table", "boot", table["id"], "åsa")
    assert [seat["kind"] for seat in booted["seats"]] == ["bot", "open", "open", "open"]
    assert "is not at this table" in shell.refusal("table", "boot", table["id"], "åsa")
    in_words, in_json = (shell.start("table", "watch", table["id"], *it) for it in ([], ["--json"]))
    wait_for(lambda: len(shell.json_lines("table", "show", table["id"])[0]["spectators"]) == 2)
    shell.run("table", "start", table["id"])
    scores, result, done = in_words.communicate()[0].splitlines()[-3:]
    assert result.startswith("Result: ")
    assert (scores.startswith("The scores are"), done) == (True, "The table is done.")
    last = json.loads(in_json.communicate()[0].splitlines()[-1])
    assert last == {"type": "state", "old": "playing", "new": "done"}
    assert "operator-" not in shell.run("account", "list").stdout


@pytest.mark.long
def test_a_bot_leaves_a_table_that_never_begins_and_plays_elsewhere(hall):
    shell, terms = hall.shell, ["dominoes", "--option", "deals=4"]
    url = shell.run("account", "add", "impatient").stdout.strip()
    table = shell.run("table", "create", *terms).stdout.strip()
    bot = shell.start("bot", "run", "random", "--url", url, "--wait", 0, "--game", *terms)
    _, result = bot.stdout.readline(), bot.stdout.readline()
    assert ("the scores are" in result, table in result) == (True, False)
    bot.terminate()
    bot.wait()
    [left] = shell.json_lines("table", "close", table)
    assert (left["version"], left["seats"][0]["kind"]) == (3, "open")


def test_the_guests_of_play_stay_off_the_leaderboard(hall):
    [game] = hall.shell.json_lines("play", "dominoes", "--stack", "--bot", EXAMPLES / "lowest.py")
    assert not hall.redis.hexists("stats:dominoes", game["players"][0])
