"""An engine that publishes a moment before it commits, for the checker to catch.

Until it dies, every move that it announces is stored. After SIGUSR1 it dies between the two.
"""

import asyncio
import os
import signal
import sys
import time

from parlour._engine.engine import Engine
from parlour._service import wire_replica
from parlour._service.settings import Settings


class RecklessEngine(Engine):
    is_doomed = False

    async def _commit_and_publish(self, also):
        touched, self._touched = self._touched, {}
        for referee in touched.values():
            self._publish(referee)
        await self.bus.flush()
        if self.is_doomed and sum(len(it._entries) for it in touched.values()) >= 3:
            time.sleep(0.05)  # for the broker to pass on what was published
            os.kill(os.getpid(), signal.SIGKILL)
        await self._owned.commit(touched, also)


async def main(name):
    engine = RecklessEngine(wire_replica(name, Settings.from_environment(), is_public=False))
    signal.signal(signal.SIGUSR1, lambda *_: setattr(engine, "is_doomed", True))
    await engine.run()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
