"""The sandbox, with no hall."""

import pytest

from tests.support.bots import SOURCES

ONE_HAND = "play", "dominoes", "--option", "deals=1", "--move-time", 60, "--sandbox"


def test_every_wall_holds(shell):
    assert shell.run("sandbox", "check").stdout.count("holds") == 11


@pytest.mark.parametrize("name", SOURCES)
def test_a_bot_in_each_language_is_built_and_plays(shell, name):
    games = shell.json_lines(*ONE_HAND, "--games", 2, "--bot", shell.write(name, SOURCES[name]))
    assert [game["ejections"] for game in games] == [[], []]


@pytest.mark.parametrize(("game", "option"), [("holdem", "hands=2"), ("tarot", "deals=1")])
def test_a_bot_has_numpy_and_the_games_but_no_other_package(shell, game, option):
    source = """
        import importlib.util, numpy
        from parlour import play_out
        assert importlib.util.find_spec("redis") is None
        def play(turn):
            play_out(turn.view.imagine(turn.rng), turn.rng)
            return turn.default
    """
    words = "--option", option, "--move-time", 60, "--bot", shell.write("bot.py", source)
    assert shell.json_lines("play", game, "--sandbox", *words)[0]["ejections"] == []


def test_a_folder_of_hand_ins_is_graded_and_none_sees_another(shell):
    (shell.folder / "handed-in/cy").mkdir(parents=True)
    shell.write("handed-in/ann.py", SOURCES["bot.py"])
    shell.write("handed-in/bob.py", "open('ann.py')\n" + SOURCES["bot.py"])
    shell.write("handed-in/cy/bot.js", SOURCES["bot.js"])
    shell.write("handed-in/dee.c", "int main( {")
    terms = 'game = "dominoes"', "deals = 1", "options.deals = 1", "time.move = 60"
    shell.write("cup.toml", "\n".join([*terms, 'entrants = ["handed-in/*"]']))
    [standings] = shell.json_lines("tournament", "run", "cup.toml", "--workers", 2)
    crashed = {"crash": 4}
    assert {row["name"]: row["forfeits"] for row in standings["rows"]} == {
        "ann": {},
        "bob": crashed,
        "cy": {},
        "dee": crashed,
    }


def test_no_build_and_no_program_could_change_the_hosts_settings(shell):
    """Where root starts the sandbox, only a read-only /proc prevents that."""
    (shell.folder / "bot").mkdir()
    shell.write("bot/bot.js", SOURCES["bot.js"])
    look = "grep -q ' /proc proc ro,' /proc/mounts && test ! -w /proc/sys/vm/swappiness"
    manifest = f'build = "{look}"', f'command = "sh -c \\"{look} && node bot.js\\""'
    shell.write("bot/parlour.toml", "\n".join(manifest))
    assert shell.json_lines(*ONE_HAND, "--bot", "bot")[0]["ejections"] == []


def test_a_silent_bot_leaves_no_output(shell):
    assert shell.run(*ONE_HAND, "--bot", shell.write("bot.py", SOURCES["bot.py"])).stderr == ""


def test_without_bubblewrap_nothing_runs(shell):
    shell.environment["PARLOUR_BWRAP"] = "no-such-program"
    bot = shell.write("bot.py", "open('ran', 'w')\n" + SOURCES["bot.py"])
    assert "install bubblewrap" in shell.refusal(*ONE_HAND, "--bot", bot)
    assert not (shell.folder / "ran").exists()
