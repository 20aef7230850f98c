"""What goes wrong, and only to the hall's own processes."""

import asyncio
import signal
from functools import partial
from itertools import cycle, islice

FREEZES = (0.5, 2, 4, 7)
"""Seconds: less than a stall, and more than a stall, a heartbeat's lapse, Redis's timeout."""
CUT = 3
DATABASE = "postgres"
PARTITIONS = (2, 6, 25)
"""Seconds: less and more than a heartbeat's lapse, and more than the broker's patience."""


def schedule(hall, count, rng, partition_every=None):
    """Every process is killed, frozen and restarted in turn, in a shuffled order."""
    names = [name for name in hall.process_names() if not name.endswith(("supervisor", "epmd"))]
    names += [DATABASE] * bool(hall.postgres)
    faults = [(kind, name) for name in names for kind in ("kill", "freeze", "restart")]
    rng.shuffle(faults)
    faults, seconds = list(islice(cycle(faults), count)), cycle(PARTITIONS)
    if partition_every:
        for at in range(0, count, partition_every):
            faults[at] = "cut off the second host for", next(seconds)
    return faults


async def inflict(hall, wires, faults, rng, say):
    for number, (kind, name) in enumerate(faults, 1):
        say(f"fault {number} of {len(faults)}: {kind} {name}")
        rng.choice(wires).cut(rng.uniform(0, CUT))
        send = hall.postgres.signal if name == DATABASE else partial(hall.signal, name)
        if kind.startswith("cut off"):
            hall.host.cut_off()
            try:
                await asyncio.sleep(name)
            finally:
                hall.host.reconnect()
        elif kind == "freeze":
            send(signal.SIGSTOP)
            try:
                await asyncio.sleep(rng.choice(FREEZES))
            finally:
                send(signal.SIGCONT)
        elif name == DATABASE:
            ending = signal.SIGKILL if kind == "kill" else signal.SIGINT
            await asyncio.to_thread(hall.postgres.restart, ending)
        else:
            send(signal.SIGKILL if kind == "kill" else signal.SIGTERM)
        await asyncio.sleep(rng.uniform(0.5, 2.5))
        if name == "rabbitmq":  # else the next faults would fall on a hall where nothing moves
            await asyncio.to_thread(hall.wait_until_ready)
