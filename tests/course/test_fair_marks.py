"""No student's mark moves, whatever happens to their classmates or to the machine."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support.class_bots import BOTS, HOUSE, TERMS, marks_from_scores, write_bots
from tests.support.hall import Hall
from tests.support.shell import wait_for

pytestmark = [pytest.mark.long, pytest.mark.timeout(1800)]

# It needs about a third of its time for each move, so a clock on the wall would fail it under load.
THINKER = """
import time
def play(turn):
    began = time.process_time()
    while turn.rng.random() < 2 and time.process_time() - began < 0.002:
        pass
    return turn.legal[0]
"""
CRASHER = """
def play(turn):
    assert turn.time_left > 50 or turn.seat or turn.rng.random() > 0.1
    return turn.legal[0]
"""


def write_file(shell, name, students):
    entrants = ", ".join(map(json.dumps, students))
    shell.write(
        f"{name}.toml",
        f'{TERMS}assignment = "hw"\nentrants = [{entrants}, {HOUSE}]\nsubmissions = true\n',
    )
    return f"{name}.toml"


def marks_of(shell, name):
    [found] = shell.json_lines("tournament", "grades", name, "--stack")
    return {mark["name"]: (mark["mark"], mark["reason"]) for mark in found}


def test_a_mark_depends_on_nothing_but_the_students_bot(tmp_path):
    with ExitStack() as cleanup:
        hall = Hall(tmp_path)
        cleanup.callback(hall.__exit__)
        shell = hall.shell
        shell.run("up", "--scale", "runner=2")
        write_bots(shell)
        shell.write("twin.py", BOTS["first"] + "# another file\n")
        shell.write("thinker.py", THINKER)
        shell.write("crasher.py", CRASHER)
        students = [*BOTS, "twin", "thinker", "crasher"]
        shell.run(
            "account", "add", "--from", shell.write("class.txt", "\n".join(["Name", *students]))
        )
        shell.write("hw.toml", f"{TERMS}time.move = 100\n")
        shell.run("submissions", "terms", "hw.toml")
        for name in students:
            shell.run("submit", f"{name}.py", "--student", name)
        shell.run("submissions", "terms", shell.write("hw.toml", TERMS))

        shell.run("tournament", "run", write_file(shell, "quiet", students[1:]), "--stack")
        quiet = marks_of(shell, "quiet")
        earned = marks_from_scores(shell)
        assert {name: quiet[name][0] for name in list(BOTS)[1:]} == {
            name: earned[name] for name in list(BOTS)[1:]
        }
        assert quiet["twin"][0] == quiet["thinker"][0] == earned["first"] > quiet["crasher"][0]
        assert "without those games" in quiet["crasher"][1]

        for _ in range(2 * os.cpu_count()):
            load = cleanup.enter_context(
                subprocess.Popen([sys.executable, "-c", "while True: pass"])
            )
            cleanup.callback(load.kill)
        others = [name for name in reversed(students) if name != "middle"]
        running = shell.start("tournament", "run", write_file(shell, "busy", others), "--stack")
        claimants = set()

        def are_both_at_work():
            claimants.update(hall.redis.hvals("claims:runner"))
            return len(claimants) > 1

        wait_for(are_both_at_work, 300)
        wait_for(lambda: any("/" in job.decode() for job in hall.redis.hkeys("claims:runner")), 300)
        for name in hall.process_names():
            if name.startswith("runner"):
                hall.signal(name)
        assert running.wait() == 0, running.stdout.read()
        busy = marks_of(shell, "busy")
        assert busy.pop("first") == quiet["twin"]
        assert busy == {name: mark for name, mark in quiet.items() if name != "middle"}


def test_what_is_published_stays_and_a_later_version_meets_other_deals(hall):
    shell = hall.shell
    write_bots(shell)
    added = shell.run("account", "add", "--from", shell.write("class.txt", "ann\nbob\n")).stdout
    url = added.splitlines()[1].split(",")[2]
    file = write_file(shell, "hw", ["*"])
    shell.run("submissions", "terms", file, "--packages", "numpy")
    shell.write("counts.py", f"import numpy\n{BOTS['first']}")
    for name in ("ann", "bob"):
        shell.run("submit", "counts.py", "--student", name)
    shell.run("tournament", "run", file, "--stack")
    before, own_games = marks_of(shell, "hw"), ("records", "export", "--url", url)
    assert shell.run(*own_games).stdout == ""
    assert "closed until" in shell.refusal("tournament", "standings", "hw", "--url", url)
    shell.run("tournament", "grades", "hw", "--publish")
    shell.run("verify", shell.write("seen.jsonl", seen := shell.run(*own_games).stdout))

    shell.write("whatif.toml", TERMS.replace("random = 50", "random = 10"))
    assert "would change 2" in shell.run("tournament", "grades", "hw", "whatif.toml").stderr
    shell.write("wrong.toml", TERMS.replace("random = 50", "search = 99"))
    assert "not among" in shell.refusal("tournament", "grades", "hw", "wrong.toml", "--publish")
    assert marks_of(shell, "hw") == before

    shell.write("again.py", f"import numpy\n{BOTS['first']}# now that I have seen the deals\n")
    shell.run("submit", "again.py", "--url", url)
    assert marks_of(shell, "hw")["ann"][0] is None
    shell.run("submissions", "terms", "--packages", "")
    shell.run("tournament", "rerun", "hw", "ann", "--reason", "a wrong file")
    after = marks_of(shell, "hw")
    assert (after["bob"], after["ann"][0] > 20, "other deals" in after["ann"][1]) == (
        before["bob"],
        True,
        True,
    )
    assert shell.run(*own_games).stdout == seen
    [own] = shell.json_lines("tournament", "grades", "hw", "--url", url)
    assert [mark["mark"] for mark in own] == [before["ann"][0]]
    shell.run("tournament", "grades", "hw", "--publish")

    def deals(records):
        return {json.dumps(json.loads(line)["events"][0]) for line in records.splitlines()}

    assert not deals(seen) & deals(shell.run(*own_games).stdout)
