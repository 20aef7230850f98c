"""An engine that publishes a moment before it commits, for the checker to catch.

It stores every move that it announces until SIGUSR1, and then dies with some yet to commit.
"""

import asyncio
import os
import signal
import sys
import time

from parlour._engine.engine import Engine
from parlour._engine.steps import Steps
from parlour._service.settings import Settings
from parlour._service.wiring import wire_replica
from parlour._store.committer import Committer

LOST_MOVES = 40
"""With only a few, each might be made again just as it was."""


class RecklessSteps(Steps):
    is_doomed = False

    async def submit(self):
        for step in self._gathered.values():
            self._bus.post_encoded(step.messages)
            step.messages = []
        await self._bus.flush()
        if not self.is_doomed:
            await super().submit()
        elif sum(len(it.change.commands) for it in self._gathered.values()) >= LOST_MOVES:
            await asyncio.sleep(0)
            time.sleep(0.05)  # for the broker to pass on what was published
            os.kill(os.getpid(), signal.SIGKILL)


async def main(name):
    engine = Engine(wire_replica(name, Settings.from_environment(), is_public=False))
    engine._steps = steps = RecklessSteps(engine._owned, Committer(engine.store.url), engine.bus)
    steps.on_outcome = engine.wake
    signal.signal(signal.SIGUSR1, lambda *_: setattr(steps, "is_doomed", True))
    await engine.run()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
