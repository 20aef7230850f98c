"""Toy bots that each try one wall of the sandbox, on a file and a socket of the check's own."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, NamedTuple

from parlour._agent.interface import Agent
from parlour._agent.python import PythonAgent
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import isolated_agent
from parlour._embedded.table import referee_game
from parlour._protocol.violations import MEMORY_LIMIT, OUTPUT_LIMIT, PROCESS_LIMIT, SCRATCH_LIMIT
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour.messages.tables import TimeControl
from parlour.record import Record
from parlour.turn import Turn

PAUSE_SECONDS: Final = 0.4
"""How long an opponent thinks, while the bot should be stopped."""


class Probe(NamedTuple):
    body: str
    """The body of `play`, which raises if it gets through. SECRET, PORT and PAUSE are filled in."""
    ejected_under: str | None = None
    """The contract under which the bot must be ejected, if it must be."""
    games: int = 1
    has_slow_opponent: bool = False


_PRELUDE: Final = """\
import os, socket, subprocess, threading, time
turns, gaps = [], []
def tick():
    last = time.monotonic()
    while True:
        time.sleep(0.01)
        gaps.append(-last + (last := time.monotonic()))
def barred(attempt):
    try:
        attempt()
    except OSError:
        return True
def play(turn):
    turns.append(turn)
"""

PROBES: Final = {
    "no network": Probe("assert barred(lambda: socket.create_connection(('127.0.0.1', PORT), 1))"),
    "no host files": Probe("assert barred(lambda: open(SECRET))"),
    "no host processes": Probe(
        "assert len([name for name in os.listdir('/proc') if name.isdigit()]) < 4"
    ),
    "no host environment": Probe(
        "assert b'PARLOUR_PROBE' not in open('/proc/self/environ', 'rb').read()"
    ),
    "read-only files": Probe(
        "assert all(barred(lambda: open(path, 'a')) for path in ('/parlour/x', '/x', "
        "'/dev/x', '/usr/lib/x'))"
    ),
    "a fresh start for each game": Probe(
        "assert len(turns) > 1 or not any(map(os.path.exists, ('/tmp/seen', 'seen')))\n"
        "    open('/tmp/seen', 'w'), open('seen', 'w')",
        games=2,
    ),
    "no processor between turns": Probe(
        "if len(turns) == 1: threading.Thread(target=tick, daemon=True).start(); time.sleep(0.05)\n"
        "    if len(turns) == 2: time.sleep(0.05); assert max(gaps) > PAUSE / 2",
        has_slow_opponent=True,
    ),
    "memory": Probe("held = bytes([1]) * (200 << 20); time.sleep(5)", MEMORY_LIMIT),
    "processes": Probe(
        "[subprocess.Popen(['sleep', '5']) for _ in range(20)]; time.sleep(5)", PROCESS_LIMIT
    ),
    "scratch space": Probe(
        "barred(lambda: open('/tmp/x', 'wb', 0).write(bytes(20 << 20)))", SCRATCH_LIMIT
    ),
    "output": Probe("[print('x' * 10**6) for _ in range(9)]; time.sleep(5)", OUTPUT_LIMIT),
}


def _source(probe: Probe, secret: str, port: int) -> str:
    body = probe.body.replace("SECRET", repr(secret)).replace("PORT", str(port))
    body = body.replace("PAUSE", str(PAUSE_SECONDS))
    return f"{_PRELUDE}    {body}\n    return turn.default\n"


def check_walls() -> Iterator[tuple[str, str | None]]:
    """Yield each wall's name, with None if it holds or else with what happened."""
    sandbox = Sandbox.require(Limits(memory_mb=128))
    os.environ["PARLOUR_PROBE"] = "planted"
    with TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        secret, bot = Path(folder, "secret"), Path(folder, "probe.py")
        secret.write_text("planted")
        for wall, probe in PROBES.items():
            bot.write_text(_source(probe, str(secret), listener.getsockname()[1]))
            agent = isolated_agent(BotSpec.parse(str(bot)), "dominoes", sandbox, lambda _: None)
            with closing(agent):
                games = [_play(agent, is_slow=probe.has_slow_opponent) for _ in range(probe.games)]
            ejections = [ejection for record in games for ejection in record.ejections]
            expected = [probe.ejected_under] if probe.ejected_under else []
            if [ejection.contract for ejection in ejections] == expected:
                yield wall, None
            else:
                yield wall, ejections[0].message if ejections else "the bot was not stopped"


def _play(agent: Agent, *, is_slow: bool) -> Record:
    pauses = [PAUSE_SECONDS] if is_slow else []

    def opponent(turn: Turn[Any]) -> str:
        time.sleep(pauses.pop() if pauses else 0)
        return turn.default

    spec = GameSpec(
        id="check",
        game="dominoes",
        options={"deals": 1},
        seating=Seating([Attendee(name) for name in ("probe", "a", "b", "c")]),
        secret="check",
        started=datetime.now(UTC),
        time=TimeControl(move=30),
    )
    return referee_game(spec, [agent, *(PythonAgent(lambda _: opponent) for _ in range(3))])
