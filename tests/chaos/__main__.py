"""The long fault run, on a private hall with two replicas of every engine and of the tables."""

import argparse
import logging
import os
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from random import Random

import uvloop

from parlour.registry import engine_names
from tests.chaos.faults import inflict, schedule
from tests.chaos.run import run
from tests.chaos.two_hosts import TwoHosts
from tests.support.hall import Hall
from tests.support.network import is_private_network, private_network_command
from tests.support.postgres import Postgres

parser = argparse.ArgumentParser("make chaos", description=__doc__)
parser.add_argument("--tables", type=int, default=100)
parser.add_argument("--faults", type=int, default=60)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--sqlite", action="store_true", help="in place of a PostgreSQL that is killed")
parser.add_argument(
    "--two-hosts",
    action="store_true",
    help="the second replicas in a network namespace; needs root",
)
arguments = parser.parse_args()
if arguments.two_hosts and not is_private_network():
    command = private_network_command(sys.executable, "-m", "tests.chaos", *sys.argv[1:])
    os.execvp(command[0], command)
logging.disable()  # the clients would report every lost connection

with (
    tempfile.TemporaryDirectory() as folder,
    nullcontext() if arguments.sqlite else Postgres() as postgres,
):
    hall = (TwoHosts if arguments.two_hosts else Hall)(Path(folder), postgres=postgres)
    rng = Random(arguments.seed)

    async def inflict_faults(wires):
        faults = schedule(hall, arguments.faults, rng, 5 if arguments.two_hosts else None)
        await inflict(hall, wires, faults, rng, lambda line: print(line, flush=True))
        return len(faults)

    if not arguments.two_hosts:
        hall.shell.run("up", *(f"--scale={name}=2" for name in [*engine_names(), "tables"]))
    with hall:
        findings = uvloop.run(run(hall, arguments.tables, Random(arguments.seed), inflict_faults))
print(findings)
sys.exit(findings.breaches.total() > 0)
