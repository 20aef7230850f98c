"""Games that are in play while something goes wrong."""

import asyncio

from parlour import verify
from parlour.messages.games import GameEnded, Play, YourTurn
from parlour.messages.tables import CreateTable, TimeControl
from tests.support.hall import Guest

HOUSE = ["parlour.random"] * 3
TURNS_BEFORE = 3


async def play_across(hall, mishap, tables=1):
    """Every table waits for its player while `mishap` runs in a thread. Nothing may be lost."""
    name, url = await hall.account()
    time, options = TimeControl(move=600), {"deals": 1}
    create = CreateTable(game="dominoes", options=options, seats=[name, *HOUSE], time=time)
    async with Guest(url) as guest:
        ids = [(await hall.ask(create)).table.id for _ in range(tables)]
        heard, turns, ended = {f"{it}-1": {} for it in ids}, {}, set()

        async def hear():
            news = await guest.next(YourTurn | GameEnded)
            for number, event in enumerate(news.events, news.first):
                assert heard[news.game_id].setdefault(number, event) == event
            return news

        def answer(turn):
            play = Play(game_id=turn.game_id, turn=turn.turn, move=turn.default)
            guest.client.send(play, turn.answer_to)

        while [len(it) for it in turns.values()] != [TURNS_BEFORE] * tables:
            turn = await hear()
            turns.setdefault(turn.game_id, set()).add(turn.turn)
            if len(turns[turn.game_id]) < TURNS_BEFORE:
                answer(turn)
        await asyncio.to_thread(mishap)
        while len(ended) < tables:
            news = await hear()
            ended.add(news.game_id) if isinstance(news, GameEnded) else answer(news)
    for table in ids:
        verify(record := await hall.record(table))
        assert (record.ejections, record.substituted[0]) == ([], 0)
        assert sorted(heard[record.id]) == list(range(len(record.events)))
        told = heard[record.id].items()
        assert all(it == record.events[at] for at, it in told if it["type"] != "dealt")


def damage_in_the_middle(folder):
    """Overwrite the start of a command in Redis's append-only file. Returns the file's bytes."""
    [changes] = folder.glob("*.incr.aof")
    content = changes.read_bytes()
    middle = content.index(b"\r\n*", len(content) // 3)
    changes.write_bytes(content[:middle] + b"\r\ndamage" + content[middle + 8 :])
    return changes.read_bytes()
