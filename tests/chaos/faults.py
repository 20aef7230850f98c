"""What goes wrong, and only to the hall's own processes."""

import asyncio
import signal
from itertools import cycle

from parlour_ops.stack.process_list import read_processes

FREEZES = (0.5, 2, 4, 7)
"""Seconds: less than a stall, and more than a stall, a heartbeat's lapse, Redis's timeout."""
CUT = 3


def schedule(hall, count, rng):
    """Every process is killed, frozen and restarted in turn, in a shuffled order."""
    names = [it.name for it in read_processes(hall.home) if it.name not in ("supervisor", "epmd")]
    faults = [(kind, name) for name in names for kind in ("kill", "freeze", "restart")]
    rng.shuffle(faults)
    return [fault for fault, _ in zip(cycle(faults), range(count), strict=False)]


async def inflict(hall, wires, faults, rng, say):
    for number, (kind, name) in enumerate(faults, 1):
        say(f"fault {number} of {len(faults)}: {kind} {name}")
        rng.choice(wires).cut(rng.uniform(0, CUT))
        if kind == "freeze":
            hall.signal(name, signal.SIGSTOP)
            try:
                await asyncio.sleep(rng.choice(FREEZES))
            finally:
                hall.signal(name, signal.SIGCONT)
        else:
            hall.signal(name, signal.SIGKILL if kind == "kill" else signal.SIGTERM)
        await asyncio.sleep(rng.uniform(0.5, 2.5))
        if name == "rabbitmq":  # else the next faults would fall on a hall where nothing moves
            await asyncio.to_thread(hall.wait_until_ready)
