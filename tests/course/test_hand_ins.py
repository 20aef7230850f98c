"""A whole class hands in, and the runner dies half-way through their tournament."""

import json
import socket

import pytest

from tests.support.course import GREEDY, greedy_bots, hand_in_all, honest_files, write_terms
from tests.support.hall import Hall
from tests.support.shell import wait_for

pytestmark = [pytest.mark.long, pytest.mark.timeout(1800)]

DEALS = 4


async def test_sixty_hand_ins_reach_the_standings_and_no_honest_one_forfeits(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_PLANTED", "the answers")
    (secret := tmp_path / "answers.txt").write_text("the answers")
    with socket.create_server(("127.0.0.1", 0)) as listener, Hall(tmp_path) as hall:
        greedy, shell = greedy_bots(secret, listener.getsockname()[1]), hall.shell
        files = {f"honest{number}-": honest_files(number) for number in range(50)}
        files |= {name: {"bot.py": GREEDY.format(it).encode()} for name, (it, _) in greedy.items()}
        terms = write_terms(shell, DEALS)
        accounts = await hand_in_all(hall, files)
        running = shell.start("tournament", "run", terms, "--stack", "--json")
        wait_for(lambda: sum(map(hall.redis.llen, hall.redis.keys("outcomes:*"))) >= 30, 600)
        hall.signal("runner")
        output = running.communicate()[0]
        [standings] = (json.loads(line) for line in output.splitlines() if line.startswith("{"))
        rows = {row["name"]: row for row in standings["rows"]}
        assert (len(rows), standings["tournament"]["played"]) == (60, 15 * DEALS)
        for name, account in accounts.items():
            forfeits = rows[account]["forfeits"]
            assert sum(forfeits.values()) == (DEALS if name in greedy else 0), (name, forfeits)
            if name in greedy and greedy[name][1]:
                assert list(forfeits) == [greedy[name][1]], name
        for name in ("reads-a-file", "reads-a-variable"):
            game = hall.redis.lindex(f"logs:{accounts[name]}/faults", 0)
            words = "submissions", "log", json.loads(game)["game_id"], "--student", accounts[name]
            log = shell.run(*words).stdout
            assert ("Traceback" in log, "the answers" in log) == (True, False)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_hall_without_a_sandbox_is_ready_and_refuses_only_hand_ins(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_BWRAP", "no-such-program")
    with Hall(tmp_path) as hall:
        shell = hall.shell
        own = "--game", "dominoes", "--url", shell.run("account", "add", "ann").stdout.strip()
        assert "install bubblewrap" in shell.refusal("submit", shell.write("bot.py", ""), *own)
        assert shell.json_lines("play", "dominoes", "--stack")[0]["ejections"] == []
