"""boardgame.io, installed from npm into the user's cache folder."""

import json
import os
import subprocess
from pathlib import Path

import platformdirs

from parlour_ops.stack.ports import free_port
from tests.support.programs import NODE

PACKAGES = ["boardgame.io@0.50.2", "ioredis@5"]
HERE = Path(__file__).parent
FOLDER = platformdirs.user_cache_path("parlour") / "boardgame.io"


def measure(tables, rounds, redis_url=None):
    """Its moves a second, and its median seconds for a move. Seating is not timed."""
    node, port = NODE.require(), str(free_port(26_000))
    environment = os.environ | {
        "PATH": f"{node.parent}{os.pathsep}{os.environ['PATH']}",
        "NODE_PATH": str(FOLDER / "node_modules"),
        "NODE_ENV": "production",
    }
    if not (FOLDER / "node_modules/ioredis").exists():
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", FOLDER, *PACKAGES],
            env=environment,
            check=True,
        )
    serve = [node, HERE / "server.js", port, *[redis_url] * bool(redis_url)]
    with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            load = [node, HERE / "load.js", port, str(tables), str(rounds)]
            return json.loads(subprocess.check_output(load, env=environment, timeout=300))
        finally:
            server.kill()
