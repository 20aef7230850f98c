"""Players written to the interface, as files, embedded and on a hall."""

import asyncio

import pytest

from parlour import Moved, verify
from parlour._bots.spec import BotSpec
from parlour._bots.starting import agent_maker
from parlour._embedded.table import EmbeddedTable
from parlour._remote.bot_client import BotClient
from parlour._remote.executors import ThreadExecutor
from parlour.messages.tables import CreateTable, TimeControl
from parlour_carcassonne import CARCASSONNE
from tests.support.games.carcassonne import ROGUES, ejections, example, run
from tests.support.shell import EXAMPLES

SURVEYOR = EXAMPLES / "surveyor.py"


def control(code):
    return TimeControl(3, 0, 30) if code == "timeout" else TimeControl(60)


def embedded(specs, time):
    bots = [BotSpec.parse(str(spec)) for spec in specs]
    with EmbeddedTable(CARCASSONNE, CARCASSONNE.options(), bots, time) as table:
        return table.play("1")


async def on_hall(hall, specs, time):
    """The first is a file, which connects under an account of its own."""
    name, url = await hall.account()
    make_agent = agent_maker(BotSpec.parse(str(specs[0])))
    async with BotClient(url, lambda _: ThreadExecutor(make_agent())):
        seats = [name, *(f"parlour.{spec}" for spec in specs[1:])]
        create = CreateTable(
            game="carcassonne", players=len(seats), seats=seats, time=time, seed="1"
        )
        return await hall.record((await hall.ask(create)).table.id)


@pytest.mark.parametrize("name", ROGUES)
async def test_a_rogue_is_ejected_under_the_same_code_at_the_same_move_in_both_shells(hall, name):
    path, code = ROGUES[name]
    table = [path, "random"], control(code)
    here, there = await asyncio.gather(asyncio.to_thread(embedded, *table), on_hall(hall, *table))
    verify(there)
    assert ejections(here) == ejections(there) == [(0, code)]
    assert here.events == CARCASSONNE.read_events(there.events)
    assert there.places() == [2, 1]


async def test_a_player_plays_the_same_game_for_an_administrator_embedded_and_on_a_hall(hall):
    table = [SURVEYOR, "heuristic"], TimeControl(60)
    there = await on_hall(hall, *table)
    here, administered = embedded(*table), run(example(SURVEYOR), seed=1)[1]
    assert administered.events == here.events == CARCASSONNE.read_events(there.events)
    assert (there.ejections, there.substituted) == ([], [0, 0])
    assert any(isinstance(it, Moved) and it.seat == 0 and it.move != "pass" for it in here.events)


async def test_the_others_play_on_after_an_ejection_on_a_hall(hall):
    record = await on_hall(hall, [ROGUES["spendthrift"][0], "random", "random"], TimeControl(60))
    verify(record)
    assert ejections(record) == [(0, "no-follower-left")]
    assert record.moves > 130
