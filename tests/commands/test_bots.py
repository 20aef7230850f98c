import shlex

import pytest

from parlour._bots.pipes import MAX_LOG
from parlour._bots.spec import BotSpec
from parlour._embedded.table import EmbeddedTable
from parlour.messages.tables import TimeControl
from parlour_dominoes import DOMINOES
from tests.support.programs import JAVAC, NODE
from tests.support.rogues import PYTHON, ROGUES, rogue_spec
from tests.support.shell import EXAMPLES


@pytest.mark.parametrize("name", ROGUES)
def test_a_rogue_is_ejected_under_its_contract_and_the_others_finish(
    shell, name, monkeypatch, capsys
):
    monkeypatch.chdir(shell.folder)
    contract = ROGUES[name][1]
    bots = [BotSpec.parse(spec) for spec in [rogue_spec(shell, name), *["random"] * 3]]
    control = TimeControl(0.5 if contract == "timeout" else 60, 0, 0)
    with EmbeddedTable(DOMINOES, DOMINOES.options(), bots, control) as table:
        for _ in range(2):
            record = table.play(None)
            assert [(it.seat, it.contract) for it in record.ejections] == [(0, contract)]
            assert sum(record.scores) == 4 * -40
    assert len(capsys.readouterr().err) < 3 * MAX_LOG


def test_an_exception_shows_its_author_the_traceback(shell):
    done = shell.run("play", "dominoes", "--bot", rogue_spec(shell, "raises"))
    assert 'raises.py", line 1, in play' in done.stderr
    assert "_agent" not in done.stderr
    assert "contract crash: ZeroDivisionError" in done.stdout


@pytest.mark.parametrize(
    ("source", "message"),
    [("def play(:", "SyntaxError"), ("x = 1", "must define a function play(turn)")],
)
def test_a_file_that_does_not_load_says_why(shell, source, message):
    [game] = shell.json_lines("play", "dominoes", "--bot", shell.write("bad.py", source))
    assert message in game["ejections"][0]["message"]


def test_a_print_does_no_harm_and_cannot_steer_the_terminal(shell):
    source = """
        print('{"move": "at import"}')
        def play(turn):
            print('{"move": "pass"}', "\\x1b[2J")
            return turn.default
    """
    done = shell.run("play", "dominoes", "--bot", shell.write("chatty.py", source), "--json")
    assert '"ejections":[]' in done.stdout
    assert '[chatty] {"move": "pass"} \\x1b[2J' in done.stderr


def test_a_class_is_made_anew_for_each_game_and_hears_its_end(shell):
    done = shell.run("play", "dominoes", "--games", 3, "--bot", EXAMPLES / "counting.py")
    turns = [int(line.split()[-2]) for line in done.stderr.splitlines()]
    assert len(turns) == 3
    assert max(turns) < 2 * min(turns)


def test_a_bot_that_uses_the_random_module_repeats_with_the_seed(shell):
    bot = shell.write("dice.py", "import random\ndef play(turn): return random.choice(turn.moves)")
    first, second = (
        shell.json_lines("play", "guillotine", "--bot", bot, "--seed", 1) for _ in "ab"
    )
    assert first[0]["scores"] == second[0]["scores"]


def test_a_command_is_given_views_and_its_process_is_reused(shell):
    source = """
        import json, sys
        print("started")
        for message in map(json.loads, sys.stdin):
            if message["type"] == "your_turn":
                assert message["view"]["hands"][message["seat"]]
                print(json.dumps({"move": message["default"]}), flush=True)
    """
    done = shell.run(
        "play", "dominoes", "--games", 3, "--bot", PYTHON + shell.write("c.py", source)
    )
    assert done.stderr == "[c] started\n"
    assert "ejected" not in done.stdout


@pytest.mark.parametrize("language", ["python", "JavaScript", "java"])
def test_each_starter_passes_the_check(shell, language):
    folders = [str(program.require().parent) for program in (NODE, JAVAC)]
    shell.environment["PATH"] = ":".join([*folders, shell.environment["PATH"]])
    spec = shlex.split(shell.run("bot", "new", "--language", language).stdout)[-1]
    assert "every contract kept" in shell.run("bot", "check", spec, "--game", "dominoes").stdout
    assert "File exists" in shell.refusal("bot", "new", "--language", language)


def test_the_documented_bot_passes_the_check_and_a_rogue_fails_it(shell):
    shell.run("bot", "check", EXAMPLES / "lowest.py", "--game", "guillotine", "--game", "dominoes")
    done = shell.run("bot", "check", rogue_spec(shell, "illegal"), "--game", "dominoes", status=1)
    assert "spinner-required" in done.stdout
