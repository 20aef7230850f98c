"""Deadline night on two cores: a class hands in within a minute, a few with very slow builds."""

import asyncio
import random
import time
from contextlib import AsyncExitStack
from math import ceil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from parlour._remote.submitting import await_trial, submit_files
from parlour.client import Client
from tests.support.course import DOMINOES, built_by, hall_on_cores, honest_files
from tests.support.uploading import set_terms

TARGET_SECONDS, TARGET_SHARE = 20, 0.95
SLOW_BUILD = "timeout 60 sh -c 'while :; do :; done'; true"
"""It keeps its core busy for a minute, as a compiler does."""


async def seconds_to_verdict(client, number, delay):
    await asyncio.sleep(delay)
    began = time.monotonic()
    version = await submit_files(client, DOMINOES, honest_files(number))
    [tried] = (await await_trial(client, DOMINOES, version)).hand_ins.versions
    assert tried.state == "accepted", tried.verdict
    return time.monotonic() - began


async def hand_in_slow(client, label, delay):
    await asyncio.sleep(delay)
    await submit_files(client, DOMINOES, built_by(SLOW_BUILD, label))


async def night(hall, students, slow, versions, seconds):
    """Return how long each of the students with an ordinary bot waited."""
    await set_terms(hall)
    chance = random.Random(0)
    async with AsyncExitStack() as stack:
        urls = [(await hall.account())[1] for _ in range(students)]
        clients = [await stack.enter_async_context(Client(url)) for url in urls]
        async with asyncio.TaskGroup() as tasks:
            for number, client in enumerate(clients[:slow]):
                for version in range(versions):
                    delay = seconds * (version + chance.random()) / versions
                    tasks.create_task(hand_in_slow(client, f"{number} {version}", delay))
            waits = [
                tasks.create_task(seconds_to_verdict(client, number, chance.uniform(0, seconds)))
                for number, client in enumerate(clients[slow:])
            ]
    return sorted(wait.result() for wait in waits)


def main(students=100, slow=5, versions=20, seconds=60):
    with TemporaryDirectory() as folder, hall_on_cores(Path(folder), 2) as hall:
        waits = asyncio.run(night(hall, students, slow, versions, seconds))
    share = sum(wait <= TARGET_SECONDS for wait in waits) / len(waits)
    print(
        f"{students} students within {seconds} s, {slow} of them {versions} times with builds of "
        f"a minute. Of the others, {share:.0%} had their verdict within {TARGET_SECONDS} s, "
        f"against a target of {TARGET_SHARE:.0%}: {'met' if share >= TARGET_SHARE else 'MISSED'}"
    )
    print(
        f"Median {median(waits):.1f} s, 95th percentile {waits[ceil(0.95 * len(waits)) - 1]:.1f} s"
    )
