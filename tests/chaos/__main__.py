"""The long fault run, on a private hall with two replicas of every engine and of the tables."""

import argparse
import logging
import sys
import tempfile
from pathlib import Path
from random import Random

import uvloop

from parlour.registry import engine_names
from tests.chaos.faults import inflict, schedule
from tests.chaos.run import run
from tests.support.hall import Hall

parser = argparse.ArgumentParser("make chaos", description=__doc__)
parser.add_argument("--tables", type=int, default=100)
parser.add_argument("--faults", type=int, default=60)
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()
logging.disable()  # the clients would report every lost connection

with tempfile.TemporaryDirectory() as folder:
    hall, rng = Hall(Path(folder)), Random(arguments.seed)

    async def inflict_faults(wires):
        faults = schedule(hall, arguments.faults, rng)
        await inflict(hall, wires, faults, rng, lambda line: print(line, flush=True))
        return len(faults)

    hall.shell.run("up", *(f"--scale={name}=2" for name in [*engine_names(), "tables"]))
    with hall:
        findings = uvloop.run(run(hall, arguments.tables, Random(arguments.seed), inflict_faults))
print(findings)
sys.exit(findings.breaches.total() > 0)
