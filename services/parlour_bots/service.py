"""Answers the turns that engines send to the house. It keeps nothing that it cannot ask for."""

import asyncio

import structlog

from parlour._agents.house import requested_house_bot
from parlour._agents.lanes import QUICK_BOTS, Lane, ThreadLane
from parlour._agents.python import PythonAgent
from parlour._agents.runner import Runner
from parlour._hall.logs import whereabouts
from parlour._hall.service import SWEEP
from parlour._hall.settings import Settings

log = structlog.get_logger()


async def serve(settings: Settings) -> None:
    async with Runner(settings.broker_url, _make_lane) as runner:
        log.info("started")
        while True:
            if runner.client.is_connected:
                settings.health_file.touch()
            await asyncio.sleep(SWEEP)


def _make_lane(bot: str | None) -> Lane:
    def report(error: BaseException) -> None:
        log.error("a house bot failed", player=bot, fault=whereabouts(error))

    agent = PythonAgent(requested_house_bot, report)
    return Lane(agent) if bot in QUICK_BOTS else ThreadLane(agent)
