"""Answers the turns that engines send to the house. It keeps nothing that it cannot ask for."""

import asyncio
from functools import partial

import structlog

from parlour._agent import PythonAgent
from parlour._remote import BotClient, InlineExecutor, executor_for
from parlour._service import SWEEP_SECONDS, Settings, fault_location
from parlour_bots.pacing import Pace

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    async with BotClient(settings.broker_url, partial(_make_executor, Pace())) as runner:
        log.info("started")
        while True:
            if runner.client.is_connected:
                settings.health_file.touch()
            await asyncio.sleep(SWEEP_SECONDS)


def _make_executor(pace: Pace, bot: str | None) -> InlineExecutor:
    def report(error: BaseException) -> None:
        log.error("a house bot failed", player=bot, fault=fault_location(error))

    return executor_for(PythonAgent(pace.bot_for, report), bot)
