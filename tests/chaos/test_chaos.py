import asyncio
import os
import signal
import subprocess
import sys
from random import Random

import pytest

from parlour import game_names
from parlour_ops.stack.local.plan import health_file, service
from tests.chaos.faults import inflict
from tests.chaos.players import forgetful_player
from tests.chaos.run import run
from tests.support.shell import ROOT, wait_for


@pytest.mark.timeout(500)
async def test_a_short_run_of_faults_breaks_no_promise(hall):
    faults = [
        ("kill", "dominoes"),
        ("kill", "redis"),
        ("freeze", "dominoes"),
        ("kill", "tables"),
        ("restart", "dominoes"),
        ("kill", "rabbitmq"),
    ]

    async def inflict_faults(wires):
        await inflict(hall, wires, faults, Random(1), print)
        return len(faults)

    games = [name for name in game_names() if name != "guillotine"]  # a series takes too long
    findings = await run(hall, 12, Random(1), inflict_faults, games)
    assert findings.games >= 12
    assert findings.breaches.total() == 0, str(findings)


@pytest.mark.long
@pytest.mark.timeout(500)
async def test_the_checker_fails_an_engine_that_publishes_before_it_commits(hall):
    settings = service("dominoes", hall.home, hall.ports, "reckless").environment
    command = [sys.executable, "-m", "tests.chaos.reckless", "dominoes"]
    reckless = subprocess.Popen(command, cwd=ROOT, env=os.environ | settings)

    async def inflict_faults(_):
        reckless.send_signal(signal.SIGUSR1)
        await asyncio.to_thread(reckless.wait)
        return 1

    try:
        wait_for(health_file(hall.home, "reckless").exists)
        findings = await run(hall, 20, Random(1), inflict_faults, ["dominoes"], [forgetful_player])
    finally:
        reckless.kill()
    assert findings.breaches["lost or changed"] > 0
