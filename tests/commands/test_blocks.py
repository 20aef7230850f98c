"""A bot that is measured: a block of games in one sandbox, on a clock of processor time."""

import os
import subprocess
import sys
from contextlib import contextmanager
from textwrap import dedent

import pytest

from parlour import find_game, game_names
from parlour._bots.sandbox import runtime, stopwatch
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.block import play_block
from parlour._embedded.positions import ask_positions, fixed_positions
from parlour._embedded.table import trial_games
from parlour.messages.tables import TimeControl
from tests.support.blocks import block, faults, moves
from tests.support.bots import SOURCES

DOMINOES = find_game("dominoes")
TIGHT = TimeControl(move=0.2, bank=0, startup=3)
COUNTS_GAMES = """
    import os, subprocess, sys, threading, time
    games = 0
    def burn(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            pass
    class Bot:
        def __init__(self):
            global games
            games += 1
            self.turns = 0
        def play(self, turn):
            self.turns += 1
            BODY
            return turn.default
        def game_over(self, result):
            print("game", games)
"""


@pytest.fixture
def write(tmp_path):
    def write(source, name="bot.py"):
        (tmp_path / name).write_text(dedent(source))
        return BotSpec.parse(str(tmp_path / name))

    return write


@pytest.fixture
def counting(write):
    return lambda body: write(COUNTS_GAMES.replace("BODY", body))


@contextmanager
def loaded_core(rivals):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    loop = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
    busy = [subprocess.Popen([sys.executable, "-c", loop]) for _ in range(rivals)]
    try:
        yield
    finally:
        for process in busy:
            process.kill()
            process.wait()
        os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("is_sandboxed", [True, False])
@pytest.mark.parametrize("fault", ["1 / 0", "os._exit(3)"])
def test_one_process_plays_until_it_crashes(counting, is_sandboxed, fault):
    bot = counting(f"if games == 3: {fault}")
    played = play_block(bot, block(5), Sandbox.require() if is_sandboxed else None)
    assert faults(played) == [None, None, "crash", None, None]
    logs = [game.log for game in played]
    assert logs[:2] == logs[3:] == ["game 1", "game 2"]
    assert logs[2].splitlines()[-1].startswith("crash: ")


@pytest.mark.parametrize("name", SOURCES)
def test_each_language_plays_the_same_games_with_and_without_the_sandbox(write, name):
    played = play_block(write(SOURCES[name], name), block(4), Sandbox.require())
    assert faults(played) == [None] * 4
    assert moves(played) == moves(play_block(write(SOURCES["bot.py"]), block(4), None))


def test_a_house_bot_plays_as_a_copy_of_it_does(write):
    copy = write("from parlour_dominoes.bots.heuristic import heuristic as play")
    played = play_block(copy, block(4), Sandbox.require(Limits(house_bots=True)))
    assert moves(played) == moves(play_block(BotSpec.parse("heuristic"), block(4), None))


def test_a_bot_that_does_not_build_forfeits_every_game(write):
    played = play_block(write("int main( {", "bot.c"), block(3), Sandbox.require())
    assert faults(played) == ["crash"] * 3
    assert all("does not build" in game.log for game in played)


def test_a_broken_limit_costs_one_game(counting):
    bot = counting("if games == 2: self.held = bytes([1]) * (200 << 20)")
    played = play_block(bot, block(3), Sandbox.require(Limits(memory_mb=128)))
    assert faults(played) == [None, "memory-limit", None]


@pytest.mark.parametrize(
    "body",
    [
        "print('x' * 400_000)",
        "open('log', 'a').write('x' * 200_000)",
        "vars(os).setdefault('kept', []).append(bytes([1]) * (15 << 20))",
    ],
)
def test_what_fits_in_one_game_never_piles_up_to_a_forfeit(counting, body):
    sandbox = Sandbox.require(Limits(memory_mb=128, scratch_mb=1, output_mb=1))
    played = play_block(counting(f"if self.turns == 1: {body}"), block(10), sandbox)
    assert faults(played) == [None] * 10


def test_a_busy_core_changes_neither_a_block_nor_a_trial(counting):
    bot, sandbox = counting("if self.turns == 2 and games == 1: burn(0.15)"), Sandbox.require()
    quiet = play_block(bot, block(2, time=TIGHT), sandbox)
    with loaded_core(rivals=4):
        busy = play_block(bot, block(2, time=TIGHT), sandbox)
        trial = trial_games(bot, DOMINOES, 4, DOMINOES.options(deals=1), TIGHT, sandbox)
    assert faults(busy) == [None, None]
    assert moves(busy) == moves(quiet)
    assert [record.ejections for record in trial] == [[]] * 4


@pytest.mark.parametrize(
    "work",
    [
        "burn(60)",
        "worker = threading.Thread(target=burn, args=[0.5]); worker.start(); worker.join()",
        "[subprocess.run([sys.executable, '-c', 'sum(range(10**6))']) for _ in range(100)]",
    ],
)
def test_all_threads_and_processes_are_charged(counting, work):
    bot = counting(f"if self.turns == 2 and games == 2: {work}")
    played = play_block(bot, block(3, time=TIGHT), Sandbox.require())
    assert faults(played) == [None, "timeout", None]
    assert "within 0.2 s of processor time" in played[1].log


def test_sleep_is_free_up_to_the_limit_on_the_wall_clock(counting, monkeypatch):
    monkeypatch.setattr(stopwatch, "SLEEP_SECONDS", 1)
    bot = counting("if self.turns == 2: time.sleep(0.5 if games == 1 else 60)")
    played = play_block(bot, block(2, time=TIGHT), Sandbox.require())
    assert faults(played) == [None, "timeout"]
    assert "1.2 s of sleeping or waiting, by the wall clock; the bot was at" in played[1].log


@pytest.mark.parametrize(
    ("build", "said"),
    [
        ("sleep 1", None),
        ("while :; do :; done", "0.5 s of processor"),
        ("sleep 60", "2.5 s of sleep"),
    ],
)
def test_a_build_is_timed_in_the_same_way(write, tmp_path, monkeypatch, build, said):
    monkeypatch.setattr(stopwatch, "SLEEP_SECONDS", 2)
    monkeypatch.setattr("parlour._bots.sandbox.sandbox.BUILD_SECONDS", 0.5)
    write(SOURCES["bot.py"])
    (tmp_path / "parlour.toml").write_text(f'build = "{build}"')
    [game] = play_block(BotSpec.parse(str(tmp_path)), block(1), Sandbox.require())
    assert said in game.log if said else game.log == ""


def test_a_bot_is_stopped_while_the_house_thinks(write):
    source = """
        import threading, time
        def spin():
            while True: pass
        threading.Thread(target=spin, daemon=True).start()
        def play(turn):
            print(time.process_time(), time.monotonic())
            return turn.default
    """
    [game] = play_block(write(source), block(1, "search?budget=3000000"), Sandbox.require())
    first, *_, last = ([*map(float, line.split())] for line in game.log.splitlines())
    assert last[0] - first[0] < (last[1] - first[1]) / 2


def test_a_set_of_objects_has_the_same_order_in_every_run(write):
    bot = write("print(hash((None, 'a')), id(len))\n" + SOURCES["bot.py"])
    assert len({play_block(bot, block(1), Sandbox.require())[0].log for _ in range(2)}) == 1


@pytest.mark.parametrize(
    "source",
    [
        "import parlour\nplay = parlour.find_game('dominoes').bots['heuristic']",
        "from parlour_dominoes.bots.heuristic import heuristic as play",
        "from parlour_poker.bots.solver.appraisal import Position",
        "from parlour._house.coach import Hint",
        "from parlour._house.bots import *\nplay = house_bots(find_game('tarot'))['search']",
        "from parlour.kernel import kernel_search\nfrom parlour_dominoes import DOMINOES\n"
        "play = kernel_search(DOMINOES.encoding, 100)",
        "from parlour import envs\nplay = lambda turn: envs.search_values(turn)",
        "from parlour import envs\nenvs.search_values(envs.state('dominoes'), 1)",
        "from parlour import envs\nenvs.Batch('dominoes', 1, opponents='search')",
        "from parlour import envs\nenvs.Batch('dominoes', 1, opponents='heuristic')",
    ],
)
def test_a_bot_that_uses_a_house_bot_is_told_that_it_may_not(write, source):
    [game] = play_block(write(source), block(1), Sandbox.require())
    assert "their weights and the coach are not allowed here" in game.record.ejections[0].message


def test_no_file_of_a_house_bot_is_in_the_sandbox_and_the_rules_are(write):
    source = """
        import os, pathlib, parlour
        for path in filter(os.path.isfile, pathlib.Path("/parlour").glob("parlour*/**/*")):
            if {"bots", "weights.bin"} & {*path.parts} or path.name.startswith("coach."):
                assert not os.access(path, os.R_OK) or b"_Placeholder" in path.read_bytes(), path
        assert [*parlour.find_game("tarot").bots] == ["random"]
        assert parlour.find_game("tarot").bots["random"].__name__ == "cautious_random"
        def play(turn):
            assert all(parlour.find_game(name).new() for name in parlour.game_names())
            parlour.play_out(turn.view.imagine(turn.rng), turn.rng)
            return turn.default
    """
    assert play_block(write(source), block(1), Sandbox.require())[0].log == ""


def test_a_program_of_the_installation_does_not_bring_its_packages():
    sandbox, script = Sandbox.require(), f"{sys.prefix}/bin/pytest"
    mounts = runtime.runtime_mounts(script, sandbox.limits)
    look = f"ls {sys.prefix}/lib*/python*/site-packages/* 2>/dev/null; ls -d {sys.prefix}/lib"
    shown = subprocess.check_output([sandbox.program, *mounts, "sh", "-c", look], text=True)
    assert shown == f"{sys.prefix}/lib\n"


@pytest.mark.long
@pytest.mark.parametrize("name", game_names())
def test_positions_repeat_and_a_house_bot_answers_them_all(name):
    game = find_game(name)
    options = game.options(hands=10) if game.engine == "poker" else game.options()
    table = game, game.default_players, options
    positions = fixed_positions(*table)
    assert len(positions) == 200
    assert min(position.choices for position in positions) >= 2
    assert [each.turn for each in fixed_positions(*table)] == [each.turn for each in positions]
    assert None not in ask_positions(BotSpec.parse("heuristic"), positions, None)


def test_bots_that_play_alike_give_the_same_answers(write, counting):
    positions, sandbox = fixed_positions(DOMINOES, 4, DOMINOES.options(deals=1)), Sandbox.require()
    defaults = [position.turn.default for position in positions]
    assert ask_positions(write(SOURCES["bot.js"], "bot.js"), positions, sandbox) == defaults
    with_state = counting("assert self.turns == 1 and games != 150")
    assert ask_positions(with_state, positions, sandbox) == [*defaults[:149], None, *defaults[150:]]
    assert ask_positions(write("def play(turn): return 'x'"), positions, sandbox) == [None] * 200
    copy = write("from parlour_dominoes.bots.heuristic import heuristic as play")
    house = ask_positions(BotSpec.parse("heuristic"), positions, None)
    assert ask_positions(copy, positions, None) == house != defaults


@pytest.mark.long
def test_house_bots_play_alike_under_any_seed_of_the_hashes():
    script = """
        from parlour import find_game, game_names
        from parlour._embedded.table import referee_game
        from parlour._referee.journal import Attendee, Seating
        from tests.support.tables import game_spec
        SHORT = {"tarot": {"deals": 2}, "holdem": {"hands": 8}, "omaha": {"hands": 8}}
        for game in map(find_game, game_names()):
            names = ["search?budget=50", "heuristic", "heuristic-easy", "random", "heuristic"]
            seats = [Attendee(f"parlour.{name}") for name in names[: game.default_players]]
            for secret in "abc":
                spec = game_spec(game.name, 0, SHORT.get(game.name), Seating(seats), secret)
                print(referee_game(spec, []).events)
    """
    command = [sys.executable, "-c", dedent(script)]
    runs = (os.environ | {"PYTHONHASHSEED": seed} for seed in "123")
    assert len({subprocess.check_output(command, env=run) for run in runs}) == 1
