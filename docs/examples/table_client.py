"""`python table_client.py URL` hosts a deal of Dominoes against house bots, and plays it."""

import asyncio
import sys

from parlour.client import GameEvent, SeatEvent, Session


async def main(url: str) -> None:
    async with Session(url) as session:
        table = await session.create_table("dominoes", options={"deals": 1})
        table.on(SeatEvent, lambda event: print(f"seat {event.number}: {event.new.name}"))
        async with table:
            await table.sit()
            await table.start()
            async for event in table:
                if isinstance(event, GameEvent) and table.turn:
                    await table.play(table.turn.default)
        print(table.stats[session.name].results)


asyncio.run(main(sys.argv[1]))
