"""How much longer another account's one-deal game takes beside each loop of one account's."""

import asyncio
import tempfile
from pathlib import Path

import uvloop

from tests.fairness.loops import LOOPS, Scene, megabytes
from tests.support.hall import Hall

RUN_UP_SECONDS = 3
ROUNDS = 3
MAX_LONGER_SECONDS, MAX_GROWTH_MB = 2, 100


async def measure(hall, name):
    """The slowest of some games beside the loop, against the quickest before it."""
    async with Scene(hall) as scene:
        alone, before = min([await scene.seconds() for _ in range(ROUNDS)]), megabytes(hall)
        await LOOPS[name](scene)
        slowest = await scene.seconds()
        await asyncio.sleep(RUN_UP_SECONDS)
        for _ in range(ROUNDS):
            slowest = max(slowest, await scene.seconds())
        growth, service = max((now - before[it], it) for it, now in megabytes(hall).items())
    is_met = slowest - alone <= MAX_LONGER_SECONDS and growth <= MAX_GROWTH_MB
    print(
        f"{name.replace('_', ' ')}: {slowest:.2f} s against {alone:.2f} s alone; "
        f"{service} grew by {growth:.0f} MB: {'met' if is_met else 'MISSED'}",
        flush=True,
    )


def main():
    print(f"Targets: at most {MAX_LONGER_SECONDS} s longer, and {MAX_GROWTH_MB} MB more")
    with tempfile.TemporaryDirectory() as folder, Hall(Path(folder)) as hall:
        for name in LOOPS:
            uvloop.run(measure(hall, name))
