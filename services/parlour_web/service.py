"""Runs the web server, and reports that it is healthy while it is connected to RabbitMQ."""

import asyncio
import os
import ssl
from contextlib import suppress
from typing import Final

import structlog
from aiohttp import web

from parlour import ParlourError
from parlour._service.metrics import report_busiest_accounts
from parlour._service.settings import Settings, setting
from parlour_web.app import Gateway
from parlour_web.gateway.connections import Connections
from parlour_web.gateway.proxies import read_proxies

REFRESH_SECONDS: Final = 2.0
"""How often idle connections are closed, and the tables that tabs show are asked for again."""
HEALTH_SECONDS: Final = 1.0

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    host, _, port = setting("PARLOUR_WEB_ADDRESS").rpartition(":")
    connections = Connections(settings.broker_url)
    gateway = Gateway(connections, read_proxies(os.environ.get("PARLOUR_WEB_PROXIES", "")))
    server = web.AppRunner(gateway.application(), access_log=None, shutdown_timeout=1)
    await server.setup()
    try:
        host = host.strip("[]")  # an IPv6 address comes in brackets
        await web.TCPSite(server, host, int(port), ssl_context=_tls()).start()
        log.info("started")
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(_report_health(connections, settings))
            while True:
                await asyncio.sleep(REFRESH_SECONDS)
                await connections.refresh()
                report_busiest_accounts(gateway.usage)
    finally:
        await connections.close()
        await server.cleanup()


async def _report_health(connections: Connections, settings: Settings) -> None:
    while True:
        with suppress(ParlourError):
            visitors_connection = await connections.connection(connections.visitor)
            if not visitors_connection.is_lost:
                settings.health_file.touch()
        await asyncio.sleep(HEALTH_SECONDS)


def _tls() -> ssl.SSLContext | None:
    certificate, key = os.environ.get("PARLOUR_TLS_CERT"), os.environ.get("PARLOUR_TLS_KEY")
    if not (certificate and key):
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    return context
