"""`parlour serve`."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress

import click
import uvloop

from parlour import ErrorCode, ParlourError
from parlour._engine.engine import serve_engine
from parlour._service.logs import configure_logging
from parlour._service.metrics import serve_metrics
from parlour._service.settings import Settings
from parlour_ops.stack.local.open_files import raise_open_files
from parlour_ops.stack.service_settings import prepare_environment
from parlour_ops.stack.services import own_services, service_names


@click.command()
@click.argument("name")
def serve(name: str) -> None:
    """Run one service in the foreground, with its settings in the environment."""
    name = name.strip().lower()
    if name not in own_services() and name not in service_names():
        raise ParlourError(
            ErrorCode.UNKNOWN_SERVICE, f"the services are {', '.join(service_names())}"
        )
    prepare_environment(name)
    settings = Settings.from_environment()
    raise_open_files()
    configure_logging(name)
    if address := os.environ.get("PARLOUR_METRICS_ADDRESS"):
        serve_metrics(address, settings.health_file)
    gc.freeze()
    sys.setswitchinterval(0.001)  # or a busy thread holds up the loop for 5 ms at each system call
    uvloop.run(_serve(name, settings))


async def _serve(name: str, settings: Settings) -> None:
    own = own_services().get(name)
    service = asyncio.create_task(own.load()(settings) if own else serve_engine(name, settings))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, service.cancel)
    with suppress(asyncio.CancelledError):
        await service
