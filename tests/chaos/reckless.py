"""An engine that publishes before it commits, for the checker to catch.

After SIGUSR1 it goes on announcing moves whose commits are still to come, and then it dies.
"""

import asyncio
import os
import signal
import sys

from parlour._hall.engine import Engine
from parlour._hall.settings import Settings

UNCOMMITTED_MOVES = 100


async def main(name):
    engine = Engine(name, Settings.from_environment())
    custody, moves = engine._custody, []

    async def publish_first(games, _):
        if len(moves) > UNCOMMITTED_MOVES:
            os.kill(os.getpid(), signal.SIGKILL)
        moves.extend(entry for referee in games.values() for entry in referee.take_entries())
        return list(games.values())

    signal.signal(signal.SIGUSR1, lambda *_: setattr(custody, "commit", publish_first))
    await engine.run()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
