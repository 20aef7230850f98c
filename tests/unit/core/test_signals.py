import subprocess
import sys

import pytest

PROGRAM = """
import signal, sys, time
from parlour._system.signals import on_termination, repeat_dropped_interruptions

class Unlucky:
    def __del__(self):
        signal.raise_signal(signal.Signals[sys.argv[1]])

signal.signal(signal.SIGINT, signal.default_int_handler)
repeat_dropped_interruptions()
try:
    with on_termination():
        Unlucky()
        for _ in range(3000):
            time.sleep(0.01)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_that_comes_during_a_finaliser_still_interrupts(name):
    command = [sys.executable, "-c", PROGRAM, name]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("interrupted\n", "")
