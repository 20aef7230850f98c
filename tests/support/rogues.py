"""Bots that break a contract, each with the code that it must be ejected under."""

import sys

PYTHON = f"cmd:{sys.executable} "

ROGUES = {
    "illegal": ("def play(turn): return 'pass'", "spinner-required"),
    "raises": ("def play(turn): return 1 / 0", "crash"),
    "exits": ("import sys\ndef play(turn): sys.exit(3)", "crash"),
    "returns-none": ("def play(turn): pass", "malformed"),
    "hangs": ("import time\ndef play(turn): time.sleep(600)", "timeout"),
    "cmd-garbage": ("input(); print('{not json', flush=True); input()", "timeout"),
    "cmd-wrong-type": ("input(); print('{\"move\": 7}', flush=True); input()", "malformed"),
    "cmd-illegal": ('input(); print(\'{"move": "1Z"}\', flush=True); input()', "unknown-move"),
    "cmd-exits": ("raise SystemExit(3)", "crash"),
    "cmd-babbles": ("while True: print('noise ' * 20)", "timeout"),
}


def rogue_spec(shell, name):
    file = shell.write(f"{name}.py", ROGUES[name][0])
    return PYTHON + file if name.startswith("cmd-") else file
