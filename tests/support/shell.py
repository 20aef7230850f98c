"""Running `parlour` as a user does."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs/examples"


def wait_for(condition, timeout=60):
    """The first true value of `condition`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class Shell:
    def __init__(self, folder, home, program=None):
        self.folder = folder
        self.program = program or Path(sys.executable).with_name("parlour")
        self.environment = {**os.environ, "PARLOUR_HOME": str(home)}
        self.environment.pop("PARLOUR_URL", None)
        self.environment.pop("PARLOUR_DATABASE_URL", None)
        self._background = []

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text))
        return name

    def run(self, *words, status=0, typed=""):
        done = subprocess.run(
            [self.program, *map(str, words)],
            cwd=self.folder,
            env=self.environment,
            input=typed,
            capture_output=True,
            text=True,
            check=False,
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def json_lines(self, *words):
        return [json.loads(line) for line in self.run(*words, "--json").stdout.splitlines()]

    def refusal(self, *words):
        """The one line with which a user's mistake is refused."""
        done = self.run(*words, status=None)
        assert done.returncode != 0, done.stdout
        [line] = done.stderr.splitlines()
        return line

    def start(self, *words, program=None):
        """A process that is ended with the test, and whose output `communicate` gives."""
        process = subprocess.Popen(
            [program or self.program, *map(str, words)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._background.append(process)
        return process

    def end_background(self):
        while self._background:
            with self._background.pop() as process:
                process.kill()
