"""Answers the turns that engines send to the house bots. It stores nothing of its own."""

import asyncio
from functools import partial

import structlog

from parlour._agent.python import PythonAgent
from parlour._remote.bot_client import BotClient
from parlour._remote.executors import QUICK_BOTS, InlineExecutor
from parlour._service.logs import fault_location
from parlour._service.loop import SWEEP_SECONDS
from parlour._service.metrics import report_busiest_accounts
from parlour._service.settings import Settings
from parlour_bots.pacing import paced_bot
from parlour_bots.seats import House, QuickSeat, ThinkingSeat

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    house = House()
    async with BotClient(settings.broker_url, partial(_make_seat, house)) as runner:
        log.info("started")
        while True:
            if runner.client.is_connected:
                settings.health_file.touch()
            report_busiest_accounts(house.usage)
            await asyncio.sleep(SWEEP_SECONDS)


def _make_seat(house: House, bot: str | None) -> InlineExecutor:
    def report(error: BaseException) -> None:
        log.error("a house bot failed", player=bot, fault=fault_location(error))

    seat = QuickSeat if bot in QUICK_BOTS else ThinkingSeat
    return seat(house, PythonAgent(paced_bot, report))
