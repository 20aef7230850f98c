"""An opponent from a file leaves the trainer's process alone."""

import gc
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from parlour import ParlourError, envs

BOT = """
import os, random
import numpy
import helper

print("loading")
with open("pid", "w") as file:
    file.write(str(os.getpid()))

def play(turn):
    print("thinking")
    numpy.random.rand()
    return random.choice(turn.moves) if helper.OWNER == "bot" else "wrong helper"
"""
TRAINER = """
import os, random, secrets, sys
import numpy
import helper
from parlour import envs

def process():
    return (
        os.getcwd(), dict(os.environ), [*sys.path], [*sys.argv], sys.modules["__main__"],
        sys.modules["helper"], "bot" in sys.modules, random.getstate(), secrets.randbits,
        numpy.random.get_state()[1].tolist(), numpy.random.get_state()[2],
    )

def episode(seed):
    seen, is_over = [env.reset(seed=seed)[0].tobytes()], False
    while not is_over:
        observation, _, is_over, _, _ = env.step(env.action_masks().argmax())
        seen.append(observation.tobytes())
    return seen

before = process()
env = envs.gym("dominoes", ["rival/bot.py", "random", "random"], deals=1)
assert episode(1) == episode(1) != episode(2)
assert process() == before
"""


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "rival").mkdir()
    (tmp_path / "rival/helper.py").write_text("OWNER = 'bot'")
    (tmp_path / "rival/bot.py").write_text(BOT)
    return tmp_path / "rival/bot.py"


def test_the_trainers_folder_generators_modules_and_output_stay_as_they_were(bot, tmp_path):
    (tmp_path / "helper.py").write_text("OWNER = 'trainer'")
    (tmp_path / "train.py").write_text(TRAINER)
    done = subprocess.run(
        [sys.executable, "train.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "[bot] thinking" in done.stderr


def test_its_process_ends_when_the_environment_is_dropped(bot):
    env = envs.gym("dominoes", [str(bot), "random", "random"], seat=3, dealer=0)
    env.reset(seed=1)
    process = int(bot.with_name("pid").read_text())
    assert process != os.getpid()
    del env
    gc.collect()
    with suppress(ChildProcessError):  # it may have been waited for already
        os.waitpid(process, 0)
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_one_that_fails_to_load_stops_the_training(bot):
    bot.write_text("import nothing_of_the_kind\ndef play(turn): pass")
    env = envs.gym("dominoes", str(bot), seat=3, dealer=0)
    with env, pytest.raises(ParlourError, match="No module named 'nothing_of_the_kind'"):
        env.reset(seed=1)
