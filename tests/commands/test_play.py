import re
import sys
from pathlib import Path

import pytest

from parlour import game_names, read_records


def test_json_has_a_line_for_each_game(shell):
    games = shell.json_lines("play", "dominoes", "--bot", "random", "--games", 2)
    assert len(games) == 2
    assert games[0]["game"] == "dominoes"
    assert games[0]["players"] == ["parlour.random", *["parlour.heuristic"] * 3]
    assert (sum(games[0]["scores"]), games[0]["ejections"]) == (-160, [])
    assert games[0]["moves"] > 64


def test_a_bot_that_never_loads_gets_nothing_of_its_substitutes_play(shell):
    words = "play", "dominoes", "--bot", shell.write("broken.py", "import nosuch"), "--games", 3
    [row] = [line for line in shell.run(*words).stdout.splitlines() if "0   broken" in line]
    assert row.split() == ["0", "broken", "0.0", "0", "0", "0", "3"]
    assert shell.json_lines(*words)[0]["result"]["seats"][0]["cause"] == "ejected"


def test_a_program_that_exits_after_each_game_plays_them_all(shell):
    bot = """
        import json, sys, time
        for line in sys.stdin:
            message = json.loads(line)
            if message["type"] != "your_turn":
                time.sleep(0.05)  # so that the next game's first turn finds it still there
                break
            print(json.dumps({"move": message["default"]}), flush=True)
    """
    spec = f"cmd:{sys.executable} {shell.write('once.py', bot)}"
    games = shell.json_lines("play", "dominoes", "--bot", spec, "--games", 5, "--option", "deals=1")
    assert [game["ejections"] for game in games] == [[]] * 5


def test_arguments_may_be_typed_in_any_case(shell):
    [game] = shell.json_lines("play", "Dominoes", "--bot", "RANDOM", "--option", "Deals = 2")
    assert sum(game["scores"]) == -80


@pytest.mark.parametrize("named", [["dominoes"], pytest.param([], marks=pytest.mark.long)], ids=str)
def test_the_demo_fits_a_screen_and_says_what_to_try_next(shell, named):
    done = shell.run("demo", *named, "--seconds", 1, "--workers", 2)
    assert ("with no server" in done.stdout, done.stderr) == (True, "")
    assert len(done.stdout.splitlines()) <= 24
    replay, report = map(Path, re.findall(r": +(/.*\.html)", done.stdout))
    for name in named or game_names():
        assert (f"\n{name} " in done.stdout, name in report.read_text("utf-8")) == (True, True)
    assert "95 % interval" in report.read_text("utf-8")
    assert replay.stat().st_size > 10_000
    assert "parlour bot new mybot.py" in done.stdout


@pytest.mark.long
@pytest.mark.timeout(900)
def test_every_place_in_the_whole_demo_is_clear(shell):
    output = shell.run("demo", "--seconds", 800, "--workers", 2).stdout
    assert re.findall(r" (no|maybe) *$", output, re.MULTILINE) == ["no"] * len(game_names())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("play chess", "no game 'chess'"),
        ("play dominoes --players 3", "for 4 players"),
        ("play dominoes --option deals=0", "deals"),
        ("play dominoes --option deal=2", "its options: deals"),
        ("play dominoes --option deals", "KEY=VALUE"),
        ("play dominoes --bot clever", "no bot 'clever'"),
        ("play dominoes --bot missing.py", "no file 'missing.py'"),
        ("play dominoes --bot cmd:no-such-program", "no program"),
        ("play dominoes" + " --bot random" * 5, "5 bots"),
        ("play dominoes --games 0", "--games"),
        ("play dominoes --move-time nan", "--move-time"),
        ("play dominoes --record no/such/folder", "No such file"),
        ("play dominoes --stack", "parlour up"),
        ("account list", "parlour up"),
        ("status", "no hall"),
        ("bot run random --url localhost", "amqp://NAME:PASSWORD"),
        ("verify missing.jsonl", "does not exist"),
        ("serve tables", "PARLOUR_BROKER_URL"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(shell, words, cause):
    assert cause in shell.refusal(*words.split())


def test_records_are_added_to_their_file_and_verify_until_tampered_with(shell):
    for _ in range(2):
        shell.run("play", "dominoes", "--record", "games.jsonl")
    assert shell.run("verify", "games.jsonl").stdout.count("verified") == 2
    path = shell.folder / "games.jsonl"
    path.write_text(path.read_text().replace('"points":-30', '"points":-31', 1))
    assert "game 1: fault: event" in shell.run("verify", "games.jsonl", status=1).stdout


def test_a_replay_shows_everything_or_one_seats_view(shell):
    shell.run("play", "dominoes", "--option", "deals=1", "--record", "game.jsonl")
    [record] = read_records(shell.folder / "game.jsonl")
    hands = [" ".join(hand) for hand in record.events[0]["hands"]]
    for words, shown in [([], hands), (["--seat", 2], hands[2:3]), (["--spectator"], [])]:
        output = shell.run("replay", "game.jsonl", *words).stdout
        assert [hand for hand in hands if hand in output] == shown
        assert "clubs  diamonds    spades    hearts" in output


def test_house_bots_play_the_same_games_in_the_same_order_on_any_number_of_cores(shell):
    words = "play", "tarot", "--option", "deals=1", "--games", 250, "--seed", 1, "--workers"
    alone, shared = ([game["scores"] for game in shell.json_lines(*words, n)] for n in (1, 3))
    assert (len(alone), alone) == (250, shared)
